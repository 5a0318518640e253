-- A camera that leans toward its target from behind and above.

local Chase = {
  properties = {
    target = property.entity({ doc = "What it follows." }),
    offset = vec3(0, 7.2, 8.2),
    eagerness = property.number(4, { min = 0, step = 0.05, doc = "How quickly it catches up." }),
  },
}

function Chase:update(dt)
  if not (self.target and self.target.exists) then return end
  local wanted = self.target:world_position() * vec3(0.45, 0, 0.35) + vec3(0, 0.5, 0)
  self.focus = (self.focus or wanted):lerp(wanted, 1 - math.exp(-self.eagerness * dt))
  self.entity:set("Transform", { position = self.focus + self.offset })
  self.entity:look_at(self.focus)
end

return Chase
