local Walker = { properties = { speed = 1 } }

function Walker:update(dt)
  self.entity:set("Transform", { position = self.entity:get("Transform").position + vec3(self.speed * dt, 0, 0) })
end

return Walker
