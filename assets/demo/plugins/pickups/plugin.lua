-- Things that the player collects. This is the demo's plugin in Lua.
-- Change it and save, also while the demo plays: the editor loads it again at once.

plugin.component("Pickup", {
  worth = property.integer(1, { min = 0, doc = "How many coins it counts for." }),
  sound = property.asset("sound", "", { doc = "What is heard when it is taken." }),
}, { icon = icons.STACKS, doc = "A character collects it by walking into its trigger." })

plugin.on_event("trigger_enter", "Pickup", function(entity, pickup, other)
  if not other:has("Character") then return end
  game.set("coins", (game.get("coins") or 0) + pickup.worth)
  if pickup.sound ~= "" then audio.play(pickup.sound, entity:world_position()) end
  entity:destroy()
end)

plugin.check(function()
  local problems = {}
  for _, entity in ipairs(scene.with("Pickup")) do
    local collider = entity:get("Collider")
    if not (collider and collider.trigger) then
      problems[#problems + 1] = entity.name .. " cannot be collected, because it has no trigger"
    end
  end
  return problems
end)
