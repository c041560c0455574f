-- The save "options" is { version = 1, music = true }.

local audio = require("hotwick.audio")
local save = require("hotwick.save")

local sounds = {}

-- Semitones up a major scale, which a run of clean passes climbs.
local SCALE = { 0, 2, 4, 5, 7, 9, 11, 12 }

function sounds.flap()
    audio.play("4,1,1", 0.35, 0.92 + 0.16 * math.random())
end

---@param streak integer
function sounds.score(streak)
    audio.play("4,1,2", 0.45, 2 ^ (SCALE[math.min(streak + 1, #SCALE)] / 12))
end

function sounds.hit()
    audio.play("4,1,3", 0.8)
end

function sounds.shot()
    audio.play("4,1,4", 0.45)
end

function sounds.click()
    audio.play("4,1,5", 0.5)
end

function sounds.warning()
    audio.play("4,1,6", 0.4)
end

function sounds.fanfare()
    audio.play("4,1,7", 0.5)
end

---@return boolean
function sounds.music_is_on()
    local options = save.load("options")
    return not options or options.music
end

function sounds.resume_music()
    if sounds.music_is_on() then
        audio.music("4,2,1", 0.35)
    else
        audio.stop_music()
    end
end

function sounds.toggle_music()
    save.store("options", { version = 1, music = not sounds.music_is_on() })
    sounds.resume_music()
end

return sounds
