-- Drops 5,000 boxes in two layers. It prints the mean seconds of an update while they fall and land, and once they sleep.
scene.spawn("Ground"):add("Collider"):set("Transform", { position = { 35, -0.5, 35 }, scale = { 200, 1, 200 } })
for i = 0, 4999 do
  local box = scene.spawn("Box"):add("MeshRenderer"):add("Collider"):add("RigidBody")
  box.position = { i % 50 * 1.5, 2 + i // 2500 * 1.5, i // 50 % 50 * 1.5 }
end

local function timed(name)
  local started = editor.now()
  for _ = 1, 90 do editor.step() end
  print(name, (editor.now() - started) / 90)
end

editor.play()
editor.step()
timed("falling")
editor.step(6)
timed("asleep")
