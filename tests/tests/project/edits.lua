-- Random edits to scenes, prefabs, materials and files. Each notes what must be true afterwards.

local serial = 0
local function fresh() serial = serial + 1 return side * 1000 + serial end
local function pick(list) return assert(list[math.random(math.max(#list, 1))], "nothing to pick") end
local function any() return pick(scene.with("Transform")) end
local function instance() return pick(scene.with("Prefab")) end

-- Files go by these tables, since a path is good only until the file moves.
materials, prefabs, claims, done = {}, {}, {}, {}

local function claim(key, holds) claims[#claims + 1] = { key = key, holds = holds } end
local function on(entity, what, holds)
  claim(entity.id .. " " .. what, function() return entity.exists and holds() end)
end
local function exists(path) local file = io.open(root .. path) return file and file:close() or false end
local function move(path)
  local to = ("%s/f%d%s"):format(pick { "assets", "assets/a", "assets/b/c" }, fresh(), path:match("%..*"))
  editor.run("assets.move", path, to)
  claim("file " .. to, function() return exists(to) end)
  return to
end

local edits = {
  function()
    local parent = math.random(4) > 1 and any() or nil
    local new = scene.spawn("e" .. fresh(), parent):add("Light")
    on(new, "parent", function() return new.parent == parent end)
  end,
  function()
    local entity, value = pick(scene.with("Light")), fresh()
    local field = pick { "intensity", "range" }
    entity:set("Light", { [field] = value })
    on(entity, field, function() return entity:has("Light") and entity:get("Light")[field] == value end)
  end,
  function()
    local entity, name = any(), "e" .. fresh()
    entity.name = name
    on(entity, "name", function() return entity.name == name end)
  end,
  function()
    local entity, parent = any(), any()
    assert(entity.parent ~= parent)
    entity:set_parent(parent, false)
    on(entity, "parent", function() return entity.parent == parent end)
  end,
  function()
    local entity = any()
    assert(#entity.children < 2)
    entity:destroy()
    claim(entity.id .. " gone", function() return not entity.exists end)
  end,
  function()
    local entity = pick(scene.with("Light"))
    entity:remove("Light")
    claim(entity.id .. " unlit", function() return not entity:has("Light") end)
  end,
  function()
    local entity, target = any(), any()
    entity:add("Flight", { look_at = target })
    on(entity, "target", function() return entity:has("Flight") and entity:get("Flight").look_at == target end)
  end,
  function()
    local entity, material = any(), pick(materials)
    entity:add("MeshRenderer", { materials = { material.path } })
    on(entity, "material", function()
      return entity:has("MeshRenderer") and entity:get("MeshRenderer").materials[1] == material.path
    end)
  end,
  function()
    local entity, parent = any(), any()
    assert(entity ~= parent and entity.parent ~= parent)
    editor.select(entity) editor.run("hierarchy.cut")
    editor.select(parent) editor.run("hierarchy.paste_as_child")
    on(entity, "parent", function() return entity.parent == parent end)
  end,
  function() any():duplicate() end,
  function()
    local path = ("assets/p%d.prefab.ron"):format(fresh())
    editor.create_prefab(any(), path)
    prefabs[#prefabs + 1] = path
  end,
  function()
    local new = scene.instantiate(pick(prefabs), math.random(2) > 1 and any() or nil)
    on(new, "placed", function() return true end)
  end,
  function()
    local chosen = instance()
    -- What is deleted from a prefab is gone from every scene, which no merge of one file can see.
    for _, changes in pairs(may_delete_from_files and {} or chosen:get("Prefab").overrides) do
      for key in pairs(changes) do assert(not key:find("@removed")) end
    end
    editor.run("prefab.apply", chosen)
  end,
  function() editor.run("prefab.unpack", instance()) end,
  function() editor.run("prefab.revert", instance()) end,
  function()
    local material, value = pick(materials), fresh()
    local field = pick { "metallic", "normal_scale", "emissive_strength" }
    material:set { [field] = value }
    claim(("material %p %s"):format(material, field), function() return material:get()[field] == value end)
  end,
  function() materials[#materials + 1] = editor.asset(editor.run("assets.create", "assets", ("m%d.material.ron"):format(fresh()))) end,
  function() move(pick(materials).path) end,
  function()
    local number = math.random(math.max(#prefabs, 1))
    prefabs[number] = move(assert(prefabs[number]))
  end,
  function()
    local path = ("%sk%d.obj"):format(outside, fresh())
    assert(io.open(path, "w")):write(("v 0 0 0\nv 1 0 0\nv 0 %d 0\nf 1 2 3\n"):format(serial)):close()
    local new = editor.import(path)
    on(new, "imported", function() return new.children[1]:has("MeshRenderer") end)
  end,
  function()
    assert(may_delete_from_files)
    editor.run("assets.trash", pick { pick(materials).path, pick(prefabs), "assets/a" })
  end,
}

--- Makes one edit that succeeds. Those that fail on the way are rolled back.
function edit()
  repeat
    local number = math.random(#edits)
    local ok = pcall(editor.transaction, "Edit " .. number, edits[number])
    if ok then done[#done + 1] = number end
  until ok
end

function begin()
  for _ = 1, 3 do edits[17]() end
  for number = 1, 2 do
    local top = scene.spawn("e" .. fresh()):add("Light")
    scene.spawn("e" .. fresh(), scene.spawn("e" .. fresh(), top):add("Light")):add("Light")
    prefabs[number] = ("assets/p%d.prefab.ron"):format(fresh())
    editor.create_prefab(top, prefabs[number])
    scene.spawn("e" .. fresh(), scene.instantiate(prefabs[number]).children[1]):add("Light")
    scene.spawn("e" .. fresh(), scene.spawn("e" .. fresh(), scene.spawn("e" .. fresh()):add("Light")):add("Light"))
  end
end

--- All that the scene shows, parts included.
function shown()
  local lines = {}
  for _, entity in ipairs(scene.with("Transform")) do
    local light = entity:get("Light") or {}
    local parent = entity.parent and entity.parent.id
    lines[#lines + 1] = ("%s %s under %s: %s %s %s"):format(
      entity.id, entity.name, parent, table.concat(entity:components(), ","), light.intensity, light.range)
  end
  return table.concat(lines, "\n")
end

--- Takes the claims so far that later edits have left true.
function take_claims()
  local kept = {}
  for _, made in ipairs(claims) do
    if select(2, pcall(made.holds)) == true then kept[made.key] = made.holds end
  end
  claims = {}
  return kept
end

--- The claims that do not hold. Where both sides set one thing, one of them may have done so in the prefab.
function broken(own, other)
  local keys = {}
  for key, holds in pairs(own) do
    if not (holds() or other[key] and other[key]()) then keys[#keys + 1] = key end
  end
  return table.concat(keys, ", ")
end
