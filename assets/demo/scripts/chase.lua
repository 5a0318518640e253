-- A camera that follows its target from behind and above. The view glides to it when the scene begins.

local Chase = {
  properties = {
    target = property.entity({ doc = "What it follows." }),
    offset = vec3(0, 7, 8),
    lead = vec3(0, 0, -1.5),
    eagerness = property.number(4, { min = 0, step = 0.05, doc = "How quickly it catches up." }),
  },
}

function Chase:start()
  if not self.entity:get("Camera").primary then director.blend(self.entity, 1.5) end
end

function Chase:update(dt)
  if not (self.target and self.target.exists) then return end
  local wanted = self.target:world_position() + self.lead
  self.focus = (self.focus or wanted):lerp(wanted, 1 - math.exp(-self.eagerness * dt))
  self.entity.position = self.focus + self.offset
  self.entity:look_at(self.focus)
end

return Chase
