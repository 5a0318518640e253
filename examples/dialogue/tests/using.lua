-- Puts a dialogue in a scene, and reads it as a game would.

local path = "assets/guard.dialogue.ron"
editor.click("assets folder")
editor.drag("guard.dialogue.ron", "Scene view")
local speaker = scene.find("Speaker")
assert(speaker:get("Conversation").dialogue == path and editor.selection()[1] == speaker)

assert(#dialogue.line(path).replies == 1)
assert(#dialogue.line(path, 1, { "seal", "wanted" }).replies == 1)
local envoy = dialogue.line(path, 1, { "seal" }).replies[2]
assert(dialogue.line(path, envoy.to).text == "Forgive me. The gate is open.")

-- The Inspector shows what `mortise check` would find.
editor.asset(path):set({ start = 2 })
editor.click("guard.dialogue.ron")
assert(editor.sees("Open Graph") and editor.sees("no reply leads to line 3"))
