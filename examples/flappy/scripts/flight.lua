-- The current flight, or the last one. It outlives scenes and reloads.

local board = require("board")

---@class Flight
---@field phase "waiting"|"flying"|"over"
---@field cause? "pipe"|"ground"|"shot" What ended it.
---@field place? integer Its place on the board, once it is over.
local flight = { phase = "waiting", score = 0, distance = 0.0 }

---@param score integer
local function set_score(score)
    if score ~= flight.score then
        flight.score = score
        print("score " .. score)
    end
end

function flight.prepare()
    flight.phase, flight.distance, flight.cause, flight.place = "waiting", 0.0, nil, nil
    set_score(0)
end

---@param points integer
function flight.add(points)
    set_score(flight.score + points)
end

---@param cause "pipe"|"ground"|"shot"
---@param distance number
function flight.finish(cause, distance)
    flight.phase, flight.cause, flight.distance = "over", cause, distance
    flight.place = board.record(flight.score)
    print("game over " .. flight.score)
end

return flight
