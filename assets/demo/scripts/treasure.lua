-- Ends the game when the player reaches it, and saves the best time.

local Treasure = {}

function Treasure:trigger_enter(other)
  if not other:has("Character") then return end
  local seconds = game.get("seconds")
  local best = math.min(seconds, game.load("best") or seconds)
  game.save("best", best)
  game.set("has_won", true)
  audio.play("assets/sounds/portal.wav")
  require("screen").say("")
  require("screen").menu(string.format("You found the treasure in %.1f s\nYour best time is %.1f s", seconds, best))
  self.entity:destroy()
end

return Treasure
