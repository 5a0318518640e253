-- Coin Rush: collect coins for a minute, and keep out from under the falling crates.
-- This is the project's game script. It runs the round, the score and the cameras.

local island = require("island")
local things = require("things")

local Game = { properties = { round_seconds = 60 } }

local COINS = 4
local COMBO_SECONDS = 2.5

function Game:awake()
  self.ball, self.camera = scene.find("Ball"), scene.find("Chase Camera")
  self.best = 0
end

function Game:start()
  -- The game script runs in every scene of the project, and only the island has a game.
  if not (self.ball and self.camera) then return end
  scene.find("Shown in Play").active = true
  self.overview = scene.find("Camera")
  self:begin_round()
end

function Game:say(name, text)
  scene.find(name):set("Text", { text = text })
end

--- Shows a message in the middle, for some seconds or until the next one.
function Game:announce(text, seconds)
  if self.announcement then self.announcement:cancel() end
  self:say("Message", text)
  self.announcement = seconds and timer.after(seconds, function() self:say("Message", "") end)
end

function Game:add_score(points)
  self.score = math.max(0, self.score + points)
  self:say("Score", "Score " .. self.score)
end

function Game:begin_round()
  self.playing, self.score, self.combo, self.last_coin, self.left = true, 0, 0, -math.huge, self.round_seconds
  self.round = scene.spawn("Round")
  self:add_score(0)
  self:say("Clock", tostring(self.left))
  self:announce("Collect the coins!\nWASD or arrows to roll, Space to hop", 3.5)
  director.blend(self.camera, 1.5)
  for _ = 1, COINS do self:add_coin() end
  self.clock = timer.every(1, self.tick)
  self.sky = timer.after(4, self.drop_crate)
end

function Game:add_coin()
  local taken = self.round.children
  table.insert(taken, self.ball)
  things.coin(self.round, island.free_spot(taken), math.random() < 0.25)
end

--- Crates aim ahead of the ball, and come faster as time runs out.
function Game:drop_crate()
  local target = island.keep_on(self.ball:world_position() + self.ball.script.velocity * math.random() * 0.7)
  things.crate(self.round, target, function(spot) self:crash(spot) end)
  self.sky = timer.after(0.6 + 1.8 * self.left / self.round_seconds, self.drop_crate)
end

function Game:crash(spot)
  local hit = self.ball:world_position():distance(spot) < things.CRATE_REACH + 0.2
  director.shake(hit and 0.35 or 0.06, hit and 0.7 or 0.25)
  if hit then
    self.combo = 0
    self:add_score(-3)
    self.ball.script:knock(spot)
    things.label(self.round, spot, "-3", color(1, 0.35, 0.3))
  end
end

function Game:collect(coin)
  local spot, worth = coin:world_position(), coin.name == "High Coin" and 3 or 1
  self.combo = time.elapsed - self.last_coin < COMBO_SECONDS and math.min(self.combo + 1, 5) or 1
  self.last_coin = time.elapsed
  self:add_score(worth * self.combo)
  things.label(self.round, spot, "+" .. worth * self.combo, color(1, 0.9, 0.4))
  things.burst(self.round, spot, color(1, 0.8, 0.25), 0.09)
  coin:destroy()
  self:add_coin()
end

function Game:tick()
  self.left = self.left - 1
  self:say("Clock", tostring(self.left))
  if self.left <= 0 then self:end_round() end
end

function Game:end_round()
  self.clock:cancel()
  self.sky:cancel()
  self.round:destroy()
  local verdict = self.score > self.best and "A new best: " or "Best " .. self.best .. ", this time "
  self.playing, self.best = false, math.max(self.best, self.score)
  self:announce(verdict .. self.score .. "\nPress Enter to play again")
  director.fly(self.overview, scene.find("Victory Lap").children, 24, scene.find("Island"), true)
  director.blend(self.overview, 2)
end

function Game:update()
  if self.playing then
    local ball = self.ball:world_position()
    for _, thing in ipairs(self.round.children) do
      if thing:has("motion.Bob") and thing:world_position():distance(ball) < 0.7 then self:collect(thing) end
    end
  elseif self.round and input.pressed("Enter") then
    self:begin_round()
  end
end

return Game
