-- A Mortise plugin. `mortise plugin dev .` opens the editor, and reloads this at each save.

plugin.component("Pickup", {
  points = property.integer(0, { min = 0, max = 1000, doc = "What it adds to the score." }),
}, { doc = "Something for the player to collect." })

plugin.inspector("Pickup", function(ui, pickup)
  ui:default_fields(pickup)
  if ui:button("Double").clicked then pickup.points = pickup.points * 2 end
end)

plugin.command("{id}.add", { title = "{title} Pickup", menu = "Create" }, function()
  local pickup = scene.spawn("Pickup"):add("{id}.Pickup", { points = 10 })
  log.info("added a pickup")
  editor.select(pickup)
end)
