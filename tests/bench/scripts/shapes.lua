-- Times scenes of awkward shapes. Arguments: how many siblings; a hundredth as many of the others.
local count = tonumber(arg[1])
local function timed(name, work)
  local started = editor.now()
  editor.transaction(name, work)
  print(name, editor.now() - started)
end
local function fresh() editor.open("scenes/main.scene.ron") end

local top = scene.spawn("Top")
timed("siblings under one parent: spawn", function()
  for _ = 1, count do scene.spawn("Sibling", top) end
end)
timed("siblings: select all", function() editor.run("hierarchy.select_all") end)
editor.select({})
timed("siblings: press Play", editor.play)
timed("siblings: press Stop", editor.stop)

fresh()
local lamp = scene.spawn("Lamp")
for _ = 1, 9 do scene.spawn("Part", lamp):add("MeshRenderer", { mesh = "builtin:cube" }) end
editor.create_prefab(lamp, "assets/lamp.prefab.ron")
timed("prefab instances of 10 entities: place", function()
  for _ = 2, count // 100 do scene.instantiate("assets/lamp.prefab.ron") end
end)
editor.save("scenes/lamps.scene.ron")
local started = editor.now()
editor.open("scenes/lamps.scene.ron")
print("prefab instances: open", editor.now() - started)
assert(scene.count() == count // 10)
local part = scene.roots()[1].children[1]
part:set("Transform", { position = { 0, 1, 0 } })
timed("prefab instances: follow a change", function() editor.run("prefab.apply", part) end)
