-- Times one update of 10,000 entities whose script adds to their own X, in each way of writing that.
local ways = {
  position = [[local entity = self.entity
    local position = entity.position
    position.x = position.x + self.speed * dt
    entity.position = position]],
  vectors = "self.entity.position = self.entity.position + vec3(self.speed * dt, 0, 0)",
  get_and_set = [[local pose = self.entity:get("Transform")
    pose.position.x = pose.position.x + self.speed * dt
    self.entity:set("Transform", pose)]],
}

for name, code in pairs(ways) do
  local path = "scripts/" .. name .. ".lua"
  assert(io.open(path, "w")):write("return { properties = { speed = 1.0 }, update = function(self, dt) ", code, " end }"):close()
  editor.open("scenes/main.scene.ron")
  editor.transaction("Movers", function()
    for _ = 1, 10000 do scene.spawn("Mover"):add("Script", { script = path }) end
  end)
  editor.play()
  editor.step()
  local started = editor.now()
  for _ = 1, 50 do editor.step() end
  print(name, (editor.now() - started) / 50)
  assert(math.abs(scene.find("Mover").position.x - 51 / 60) < 0.001)
  editor.stop()
end
