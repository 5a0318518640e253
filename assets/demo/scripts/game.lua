-- The project's game script, which runs in every scene. It keeps the time, shows the score and opens the menu.

local screen = require("screen")

local Game = {}

local HINTS = {
  ["scenes/main.scene.ron"] = "Collect the coins. WASD or arrows to walk, Space to jump",
  ["scenes/vault.scene.ron"] = "Something heavy would hold that plate down",
}

function Game:awake()
  self.has_player = scene.find("Player") ~= nil
  if not self.has_player then return end
  screen.show()
  screen.say(HINTS[game.scene()] or "")
end

function Game:update(dt)
  if not self.has_player then return end
  if input.pressed("menu") and not game.get("has_won") then screen.menu(not screen.has_menu() and "Paused" or nil) end
  -- Values that are kept with `game.set` outlast the scene.
  local seconds = (game.get("seconds") or 0) + (screen.has_menu() and 0 or dt)
  game.set("seconds", seconds)
  screen.write("Clock", string.format("%.0f s", seconds))
  screen.write("Score", "Coins " .. (game.get("coins") or 0))
end

return Game
