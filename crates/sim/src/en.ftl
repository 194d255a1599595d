## Shared

change = Change
tickets-refused = Tickets refused

## page/mod.rs

simulation = simulation
by-true-skill = By true skill
rating-points = rating points
true-team-gap = True team gap
truly-lopsided = Truly lopsided
of-matches = of matches
rating-error = Rating error
left-after-bad-run = Left after a bad run
left-in-all = { $left } of { $accounts } left in all
failed-ready-checks = Failed ready checks
cooldown-count =
    { $count ->
        [one] 1 cooldown
       *[other] { $count } cooldowns
    }
leavers = Leavers
backfilled-count = { $count } joined by backfill
players-turned-away = Players turned away
split-up-count = { $count } more split up
comparison = comparison
confidence-interval = 95% interval
comparison-note = Means over { $runs } populations, each played under both configs. The charts show the first.
wait-by-band = Wait p90 by rating band
quality-by-band = Quality p10 by rating band
wait-p90-by-hour = Wait p90 by hour (UTC)

## page/notes.rs

population-summary = Synthetic players: { $players } · days: { $days } · seed: { $seed }
what-was-assumed = What was assumed
region-note = Only the players whose nearest region is { $region }.

## page/replay.rs

replay = Replay
replay-comparison = Replay comparison

## page/sweep.rs

sweep-goal = a wait p90 of { $wait }, a quality p10 of { $quality } and at most { $unmatched } unmatched
sweep-players-needed = { $queue } needs { $low } to { $high } players ({ $fewest } to { $most } joining the queue in an average hour) for { $goal }.
sweep-goal-missed = Even { $players } players do not give { $queue } { $goal }. Look at its limits and roles.
sweep = sweep
what-waiting-buys = What waiting buys
by-number-of-players = By number of players
quality-against-mean-wait = Quality against mean wait
wait-by-players = Wait by number of players
mean = mean
quality-by-players = Quality by number of players
column-players = Players
column-setting = Setting
column-mean-wait = Mean wait
column-wait-p90 = Wait p90
column-quality-p50 = Quality p50
column-quality-p10 = Quality p10
column-unmatched = Unmatched
column-targets = Targets
met = met
missed = missed

## figure.rs

figure-matches = Matches
figure-wait-p50 = Wait p50
figure-wait-p90 = Wait p90
figure-unmatched-share = Never matched
figure-spread-mean = Mean spread
figure-quality-p50 = Quality p50
figure-quality-p10 = Quality p10
figure-even-share = Within 45–55%
figure-expected-even-share = Expected truly even
figure-true-team-gap = True team gap
figure-true-lopsided-share = Truly lopsided
figure-rating-error = Rating error
figure-left-after-bad-run = Left after a bad run
figure-failed-ready-checks = Failed ready checks
figure-left-on-cooldown = Stopped by a cooldown
figure-refused = Tickets refused
figure-players-split = Players who split up
figure-players-turned-away = Players turned away

## compare.rs

better = better
worse = worse
unclear = unclear
same = same
interval = { $low } to { $high }
