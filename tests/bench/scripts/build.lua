-- Builds the standard scene in one undoable step and saves it. Arguments: entities, file.
local count, started = tonumber(arg[1]), editor.now()
editor.transaction("Build", function()
  local group
  for i = 0, count - 1 do
    local cube, position
    if i % 100 == 0 then
      cube, position = scene.spawn("Cube " .. i), { i // 100 % 100 * 20, 0, i // 10000 * 20 }
      group = cube
    else
      cube, position = scene.spawn("Cube " .. i, group), { i % 10 * 1.5, 1.5, i % 100 // 10 * 1.5 }
    end
    cube:set("Transform", { position = position, rotation = { 0, i % 360, 0 } })
    cube:add("MeshRenderer", { mesh = "builtin:cube" })
  end
end)
print("build", editor.now() - started)
editor.save(arg[2])
