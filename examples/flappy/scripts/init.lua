local sounds = require("sounds")

local game = {}

function game.start()
    sounds.resume_music()
end

return game
