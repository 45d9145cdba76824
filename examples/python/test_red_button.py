def test_the_red_button_stops_the_light_within_100_ms(statescope):
    game = statescope.start("traffic_light")
    game.wait("north", "Green")
    outcome = game.send("north", "RedButton", until="Red")
    assert outcome.seconds <= 0.1
