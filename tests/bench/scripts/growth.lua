-- Times one kind of work in a new project, and saves the scene. Arguments: the kind, and how much of it.
local kind, count = arg[1], tonumber(arg[2])
local SCENE = "scenes/main.scene.ron"

local function timed(name, work)
  local started = editor.now()
  work()
  print(name, editor.now() - started)
end

local function write(path, text)
  local file = assert(io.open(path, "w"))
  file:write(text)
  file:close()
end

local function undo_all()
  for _ = 1, count do assert(editor.undo()) end
end

local function redo_all()
  for _ = 1, count do assert(editor.redo()) end
end

local kinds = {}

function kinds.prefabs()
  local roots = {}
  for index = 1, count do
    roots[index] = scene.spawn("Root")
    scene.spawn("Part", roots[index]):add("Light")
  end
  timed("create", function()
    for index, root in ipairs(roots) do editor.create_prefab(root, "assets/" .. index .. ".prefab.ron") end
  end)
  timed("undo", undo_all)
  redo_all()
end

function kinds.imports()
  for index = 1, count do write("../" .. index .. ".obj", "v 0 0 0\nv 1 0 0\nv 0 " .. index .. " 0\nf 1 2 3\n") end
  timed("import", function()
    for index = 1, count do editor.import("../" .. index .. ".obj") end
  end)
  timed("undo", undo_all)
  redo_all()
end

function kinds.parts()
  local lines = { "v 0 0 0\nv 1 0 0\nv 0 1 0\n" }
  for index = 1, count do lines[index + 1] = "o part" .. index .. "\nf 1 2 3\n" end
  write("../model.obj", table.concat(lines))
  timed("import", function() editor.import("../model.obj") end)
end

function kinds.overrides()
  local root = scene.spawn("Root")
  for _ = 1, count do scene.spawn("Part", root):add("Light") end
  editor.create_prefab(root, "assets/lights.prefab.ron")
  local parts = root.children
  timed("make", function()
    for _, part in ipairs(parts) do part:set("Light", { intensity = 3 }) end
  end)
  timed("undo", undo_all)
  redo_all()
end

editor.open(SCENE)
kinds[kind]()
editor.save()
timed("open", function() editor.open(SCENE) end)
