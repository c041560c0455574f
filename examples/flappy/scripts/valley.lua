-- The heights that the bird flies between.
return {
    ground = -2.7,
    ceiling = 3.6,
}
