## Shared

mean-rating = Mean rating

## alerts/config.rs

must-be-between = must be between { $low } and { $high }
must-be-at-least = must be at least { $least }
must-be-from = must be from { $least } to { $most }
must-not-be-zero = must be longer than 0s
the-default-is = the default is { $default }

## alerts/text.rs

alert-band-win-rate = In { $place }, players rated { $subject } win { $value } of their games; { $expected } was predicted.
alert-wait = In { $place }, one player in ten waits { $value } or more; the limit is { $threshold }.
alert-top-tiers = On { $place }, { $subject } and above hold { $value } of ranked players; the target is { $expected }.
alert-placement = On { $place }, { $value } of players lose most of their ten games after placement; chance explains { $expected }.
cause-thin-band = The ratings foresaw it, so they are sound. The pool is thin here, and these players are given weaker opponents.
cause-underrated-band = These players are stronger than their ratings say. Ratings move too slowly, or smurfs are passing through.
cause-wait = The limits are too tight for the number of players, or a role or region is scarce. Widen them sooner, or fill with bots.
cause-top-tiers = Ratings have inflated, or the cuts are too low. Cut the tiers again during the season, add decay, or reset harder between seasons.
cause-placement = Placement leaves newcomers rated above their skill. Start them lower, move them faster, or play more placement games.

## view/chart.rs

no-data-yet = No data yet

## view/charts.rs

wait-over-time = Wait over time
match-quality-over-time = Match quality over time
wait-by-rating-band = Wait by rating band
wait-by-hour = Wait by hour (UTC)
win-rate-by-band = Win rate by rating band
wait-by-region = Wait by region
wait-by-role = Wait by role
activity = Activity
series-matches = matches
expired = expired
cancelled = cancelled
actual = actual
predicted = predicted
whiskers-note = Whiskers are 95% intervals.
solo = solo
party-of = { $size } players
win-rate-by-party = Win rate by party size
against-solos = against solos
prediction-against-result = Prediction against result
calibration-note = Sound ratings put the dots on the line.
pool-depth-by-band = Pool depth by rating band
players-within-200 = players within ±200
pool-depth-note = Players who queued in the same hour and region. Under 100 is thin, over 1,000 ample.
pool-depth-by-region = Pool depth by region
tier-shares = Tier shares
target = target
mean = mean
wins-after-placement = Wins in the 10 games after placement
series-players = players
placement-note = { $share } won under { $bar }; chance alone gives { $chance }.

## view/sentences.rs

period-from-until = From { $from } to { $until } UTC.
period-from = From { $from } UTC.
period-until = Until { $until } UTC.
period-no-data = No data: no ticket was queued and no match was played in this period.
limit-too-tight = Ratings here have a standard deviation of { $spread }, so a spread limit of { $limit } leaves the best and the worst players with almost nobody to meet. Set { $key } between { $least } and { $most }.
limit-too-loose = Ratings here have a standard deviation of { $spread }, so a spread limit of { $limit } forbids almost no match. Set { $key } between { $least } and { $most }.
still-waiting = Tickets still waiting: { $tickets }, the longest for { $longest }.

## view/sections.rs

queue = Queue
ladder = Ladder
health-report = Health report
no-alerts = No alerts.
severity-warning = Warning
severity-notice = Notice
look-at = Look at
by-rating-band = By rating band
by-region = By region
by-role = By role
by-hour = By hour (UTC)
by-period = By period
drift = drift { $change }
week-number = week { $week }
results-rated = Results rated
win-rate-after-placement = Win rate after placement
placed-players =
    { $finished ->
        [one] 1 player
       *[other] { $finished } players
    }
pool-thin = thin: try bots or asynchronous play
pool-enough = enough
pool-ample = ample
matches = Matches
player-count =
    { $players ->
        [one] 1 player
       *[other] { $players } players
    }
median-wait = Median wait
median-quality = Median quality
within-45-55 = Within 45–55%
lopsided-detail = { $lopsided } beyond 70%; { $unlucky } players had three in a row
truly-even = Expected to be truly even
truly-lopsided-detail = { $truly_lopsided } truly lopsided, as ratings may be off
tickets-still-waiting = Tickets still waiting
longest-wait-detail = the longest for { $longest }
never-matched = Never matched
unmatched-detail = { $expired } expired · { $cancelled } cancelled
pool-depth = Pool depth
column-matches = Matches
column-wait-p50 = Wait p50
column-wait-p90 = p90
column-wait-p99 = p99
column-longest = Longest
column-expired = Expired
column-cancelled = Cancelled
column-quality-p50 = Quality p50
column-quality-p10 = p10
column-even = 45–55%
column-lopsided = >70%
column-truly-even = Truly even
column-spread = Spread
column-won = Won
column-predicted = Predicted
column-after-placement = After placement
column-in-a-party = In a party

## view/unit.rs

seconds = { $seconds } s
