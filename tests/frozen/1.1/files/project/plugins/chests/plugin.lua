plugin.version("1.2.0")
plugin.requires("transform", "0.1")

plugin.component("Chest", {
  gold = property.integer(10, { min = 0, was = "coins" }),
  kind = property.choice({ "Wood", "Iron" }, "Wood"),
  key = property.entity({ show_if = { kind = "Iron" } }),
  notes = property.map(""),
  loot = property.asset("loot"),
}, { icon = icons.STACKS, requires = { "Transform" } })

plugin.asset_type("loot", { gold = property.integer(5), tint = color(1, 1, 1) })
plugin.asset_check("loot", function(loot) return loot.gold < 0 and { "its gold is negative" } or {} end)
plugin.on_asset_drop("loot", function(loot, _, landing) return scene.spawn("Chest", landing.parent):add("Chest", { gold = loot.gold }) end)

local tally = plugin.state("Tally", { added = property.integer(0), heard = property.integer(0) })
local rules = plugin.settings("Rules", { tax = 0.0 }, { title = "Chests", project = true })

plugin.inspector("Chest", function(ui, chest)
  ui:default_fields(chest)
  if ui:button("Double").clicked then chest.gold = chest.gold * 2 end
end)

plugin.command("add", { title = "Chest", menu = "Create" }, function()
  local chest = scene.spawn("Chest"):add("Chest")
  editor.select(chest)
  return chest
end)
plugin.command("tally", { hidden = true, for_scripts = true }, function() return tally.added .. " " .. tally.heard .. " " .. rules.tax end)

plugin.panel("Chests", function(ui) ui:label(#scene.with("Chest") .. " chests") end)
plugin.status(function(ui) ui:label("Chest status") end)
plugin.tool("Bury", function(ui) ui:label("Burying") end)
plugin.overlay(function(_, viewport) viewport:line({ { 0, 0, 0 }, { 0, 1, 0 } }) end)

plugin.listener(function(event)
  if event.kind == "component_added" and event.component == "chests.Chest" then tally.added = tally.added + 1 end
end)
plugin.check(function() return {} end)
plugin.on_update("Chest", function(_, chest) chest.gold = chest.gold + 1 end)
plugin.on_event("collision", "Chest", function() tally.heard = tally.heard + 1 end)

plugin.importer("Chest List", { extensions = { "chests" } }, function(import)
  for name, gold in import:text():gmatch("(%a+)=(%d+)") do import:add(import:entity(name), "Chest", { gold = tonumber(gold) }) end
end)
plugin.exporter("Chest List", { extensions = { "chests" } }, function(export)
  for _, entity in ipairs(export.entities) do
    if entity:has("Chest") then export:write(entity.name .. "=" .. entity:get("Chest").gold .. "\n") end
  end
end)
