-- Something that flies, shrinks and is gone: a spark, a splinter or a number.

local Drift = { properties = { velocity = vec3(0, 1, 0), gravity = 0, seconds = 1 } }

function Drift:start()
  self.scale, self.age = self.entity:get("Transform").scale, 0
  timer.after(self.seconds, function() self.entity:destroy() end)
end

function Drift:update(dt)
  self.age, self.velocity.y = self.age + dt, self.velocity.y - self.gravity * dt
  self.entity:set("Transform", {
    position = self.entity:get("Transform").position + self.velocity * dt,
    scale = self.scale * math.max(0.01, 1 - (self.age / self.seconds) ^ 3),
  })
end

return Drift
