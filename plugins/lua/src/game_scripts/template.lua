---@class NewScript: Behaviour
local Script = {}

-- The Inspector shows these, and each entity can have its own values.
Script.properties = {
  speed = 90,
}

function Script:start()
  print(self.entity.name .. " has started")
end

function Script:update(dt)
  local pose = self.entity:get("Transform")
  pose.rotation.y = pose.rotation.y + self.speed * dt
  self.entity:set("Transform", pose)
end

return Script
