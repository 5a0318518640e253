-- Times slanting rays against a model, spread evenly over it. Argument: the model's file.
local bounds = editor.import(arg[1]):bounds()
local size, count = bounds.max - bounds.min, 100
local function cast(x, z)
  local target = bounds.min + size * vec3(0.25 + x / count / 2, 0, 0.25 + z / count / 2)
  local direction = vec3(0.1, -1, 0.05)
  assert(scene.raycast(target - direction * 5, direction))
end

local started = editor.now()
cast(0, 0)
print("first", editor.now() - started)
started = editor.now()
for x = 1, count do
  for z = 1, count do cast(x, z) end
end
print("ray", (editor.now() - started) / count ^ 2)
