return {
    speed = 6,
    jump = 12,
    coin_value = 1,
}
