-- Change any of these and save while the game runs: it takes effect in mid-flight.
-- Lengths are in world units, of which the window is 7.2 high.
return {
    speed = 2,
    jump = 5,
    points_per_pipe = 1,
    projectiles_from = 5,
    autopilot = false,

    -- Each pair goes from its easy to its hard value over this many pipes.
    pipes_to_hardest = 50,
    gap = { easy = 2.6, hard = 2.1 },
    spacing = { easy = 3.9, hard = 3.3 },
    climb = { easy = 1.0, hard = 1.6 },
    swaying_share = { easy = 0.1, hard = 0.5 },
    shot_speed = { easy = 4.5, hard = 7.5 },

    swaying_from_pipe = 10,
    two_storms_from_pipe = 20,
    -- Shots arrive only in clearings, where there is room to dodge.
    pipes_per_clearing = 3,
    clearing = 6.4,
    warning_seconds = 0.7,

    medals = {
        { name = "bronze", score = 5 },
        { name = "silver", score = 15 },
        { name = "gold", score = 30 },
        { name = "ruby", score = 60 },
    },
}
