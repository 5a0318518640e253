-- Edits a dialogue in its graph, as a writer would.

local asset = editor.asset("assets/guard.dialogue.ron")
local function line(id)
  for _, found in ipairs(asset:get().lines) do
    if found.id == id then return found end
  end
end

editor.click("assets folder")
editor.double_click("guard.dialogue.ron")
assert(editor.sees("Line 1") and editor.sees("Line 3"))

-- A drag of a node is one undo step.
local corner, far = editor.corners("Line 2")
local zoom, grip = (far.x - corner.x) / 240, corner:lerp(far, 0.5)
editor.drag(grip, grip + vec2(30, 20) * zoom)
assert(line(2).position:distance({ 370, -90 }) < 1.5)
editor.undo()
assert(line(2).position == vec2(340, -110))

-- A wire goes to the line that it is dropped on, or to a new one.
editor.drag("Line 1 reply 1 socket", "Line 3")
assert(line(1).replies[1].to == 3)
local left, right = editor.corners("Dialogue graph")
editor.drag("Line 1 reply 1 socket", { left.x + 40, right.y - 150 })
assert(line(1).replies[1].to == 4 and line(4))
editor.right_click("Line 1 reply 2 socket")
assert(line(1).replies[2].to == nil)

-- Delete removes the selected line, and not the selected entity.
local bystander = scene.spawn("Bystander")
editor.select(bystander)
editor.click("Line 4")
editor.press("Delete")
assert(bystander.exists and not line(4) and line(1).replies[1].to == nil)

editor.right_click({ left.x + 30, left.y + 30 })
editor.click("Add Line")
editor.type("Line 4 speaker", "Cat")
assert(line(4).speaker == "Cat")

-- A drop-down list works inside a popup.
editor.click("Line 1 reply 1 condition")
editor.click("Condition")
editor.click("Flag")
assert(line(1).replies[1].condition.Flag == "" and editor.sees("Condition"))
editor.press("Escape")

-- The wheel zooms, the middle button pans, and neither is an edit.
local before, after = editor.corners("Line 1")
editor.scroll({ right.x - 20, left.y + 20 }, -200)
local smaller, smaller_end = editor.corners("Line 1")
assert(smaller_end.x - smaller.x < (after.x - before.x) * 0.7)
editor.drag({ right.x - 20, left.y + 20 }, { right.x - 60, left.y + 50 }, { button = "middle" })
assert(editor.corners("Line 1"):distance(smaller + { -40, 30 }) < 1)
assert(line(1).position == vec2(0, 0))
