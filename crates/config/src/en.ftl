## Patch notes: what each setting is called

queue-teams = Teams in a match
queue-team-size = Players in a team
queue-min-teams = Fewest teams that can start
queue-min-team-size = Fewest players with which a team can start
queue-start-short-after = Wait before a match can start short
queue-auto-backfill = Time in which players can join a match that started short
queue-roles = Seats for { $name } in a team
queue-sides = The { $name } side
queue-sides-teams = Teams on the { $name } side
queue-sides-team-size = Players on the { $name } side
queue-sides-min-teams = Fewest teams on the { $name } side
queue-sides-min-team-size = Fewest players on the { $name } side
queue-sides-roles = Roles on the { $name } side
queue-ladder = Ladder that matches count for
queue-policy = The matchmaker
queue-timeout = Longest time in the queue
queue-limits-spread = Widest skill gap in a match, counting a party as its average
queue-limits-team-gap = Widest skill gap between teams
queue-limits-team-distance = Furthest a team's skill is from the match's average
queue-limits-win-chance = Highest win chance for the favourites
queue-limits-variance-gap = Widest difference in how mixed the teams' skills are
queue-limits-role-gap = Widest skill gap between opponents in one role
queue-limits-latency = Highest ping
queue-limits-off-role = Most players outside their first role
queue-limits-party-mismatch = Widest difference in party size between teams
queue-limits-rematch = Most repeat meetings in a match
queue-limits-size-gap = Widest difference in team size
queue-min-quality = Lowest match quality
queue-widen-by = The search widens with
queue-costs-wait = short waits
queue-costs-spread = players of similar skill
queue-costs-team-gap = even teams
queue-costs-team-distance = teams near the match's average
queue-costs-win-chance = even win chances
queue-costs-variance-gap = a similar mix of skill on each team
queue-costs-role-gap = even match-ups in each role
queue-costs-latency = low ping
queue-costs-off-role = your first-choice role
queue-costs-party-mismatch = parties meeting parties
queue-costs-rematch = fresh opponents
queue-costs-size-gap = teams of equal size
queue-costs-empty-seats = full matches
queue-default-rating = Skill at which an unrated player is matched
queue-party-bonus = Extra skill counted for a party of { $name }
queue-party-sizes = Party sizes that can queue
queue-max-party-gap = Widest skill gap within a party
queue-party-pull = How far a party is matched at its best player's skill
queue-autofill = Autofill
queue-autofill-after = Wait before autofill
queue-autofill-protect = Protection from autofill twice in a row
queue-attributes = Matching by { $name }
queue-rating-range-until = Your own skill range holds for
queue-crossplay-opt-out-until = Your crossplay opt-out holds for
queue-max-avoid = Players whom you can avoid
queue-pools-newcomers-until = Time for which newcomers meet only newcomers
queue-pools-newcomer-games = Games until you are no longer a newcomer
queue-pools-smurfs-until = Time for which suspected smurfs meet only each other
queue-rematch-within = Time within which meeting again is a rematch
queue-bad-runs-matches = Lopsided matches in a row before you get an even one
queue-bots = Bots in empty seats
queue-bots-after = Wait before bots join
queue-bots-max = Most bots in a match
queue-asynchronous = Matches against offline opponents
queue-asynchronous-after = Wait before meeting an offline opponent
queue-schedule = Opening times
queue-schedule-starts = Opens on
queue-schedule-ends = Closes on
queue-schedule-days = Open on these days
queue-schedule-hours = Open during these hours
queue-schedule-time-zone = Time zone of the opening times
queue-ready-check = Time to accept a match
queue-cooldowns = Queue lockouts for dodging
queue-results-from = Who reports results
queue-contest-within = Time to contest a reported result
queue-rate-private-matches = Rated challenges and lobbies
queue-hosted-by = Who hosts a match
queue-block-while-playing = Queue lock while your match is running
ladder-ranked = Ranks
ladder-model = The skill rating system
ladder-rating = How quickly ratings move
ladder-shows-rating = Visible ratings
ladder-shapes = Match sizes that count
ladder-borrow-from = Ladder that your first rating comes from
ladder-leaderboard = The leaderboard is ordered by
ladder-placement-games = Placement games
ladder-placement-deviation = Placement that ends once your skill is clear
ladder-placement-below = How far under your skill you are placed
ladder-placement-highest = Highest tier that placement can end in
ladder-tiers = The { $name } tier
ladder-tiers-share = Share of players in { $name }
ladder-tiers-from = Rating needed for { $name }
ladder-tiers-divisions = Divisions in { $name }
ladder-tiers-points = Points in each division of { $name }
ladder-tiers-seats = Places in { $name }
ladder-cuts-every = Time between updates of the tier cut-offs
ladder-promotion-style = Ranks move by
ladder-promotion-points = Points for an even match
ladder-promotion-min-points = Fewest points won or lost
ladder-promotion-max-points = Most points won or lost
ladder-promotion-pull = How quickly your rank catches up with your skill
ladder-promotion-max-lead = How far your rank can run ahead of your skill
ladder-promotion-best-of = Most games in a promotion series
ladder-promotion-series-between = Promotion series are played between
ladder-promotion-protection = Losses at 0 points before demotion
ladder-promotion-protection-between = Demotion protection applies between
ladder-scoring = Points by place, stats and entry cost
ladder-scoring-places = Points for each place
ladder-scoring-stats = Points for kills and other stats
ladder-scoring-entry = Entry cost in each tier
ladder-leavers-penalty = Penalty for leaving a match
ladder-leavers-dodge-penalty = Penalty for dodging
ladder-leavers-relief = Loss forgiven when a teammate leaves
ladder-decay = Decay for inactivity
ladder-decay-tiers = Tiers that decay
ladder-decay-of = What decays
ladder-decay-after = Time away before decay
ladder-decay-every = Time between decays
ladder-decay-points = Lost at each decay
ladder-decay-floor = Tier at which decay stops
ladder-decay-floor-rating = Rating at which decay stops
ladder-season-length = Season length
ladder-season-starts = Seasons are counted from
ladder-season-ends = Seasons end on
ladder-season-reset = Reset at a new season
ladder-season-keep = Standing carried into a new season
ladder-season-placement-games = Placement games for returning players

## Patch notes: the choices of a setting

choice-lookahead = waits when a better match is likely
choice-eager = starts the first match that fits
choice-oldest = the longest wait in the match
choice-newest = the shortest wait in the match
choice-rating = rating
choice-conservative = proven rating
choice-points = league points
choice-series = league points and promotion series
choice-rank = rank
choice-tiers = tiers
choice-divisions = divisions
choice-soft = partial
choice-hard = full
choice-none = none

## Errors

file-only = names an address, a secret or a file, so only the config file can change it
file-only-fix = leave it as it is in force
irreversible-retention = tickets, matches and events older than { $retention } are deleted
irreversible-model = every stored result is rated again
irreversible-tiers = players' ranks are read again on the new tiers
irreversible-season = a season that then ends cannot be opened again
no-such-queue = there is no queue `{ $queue }`
too-many = there are { $count }, and the limit is { $most }
shape-not-counted = ladder `{ $ladder }` would count none of its full matches
shape-not-counted-fix = add "{ $shape }" to the ladder's `shapes`
no-such-lender = there is no other ladder `{ $lender }`
experiment-fixed-key = an experiment cannot change this key
experiment-fixed-key-fix = it can change { $keys }
experiment-short-slice = must be at least ten of the queue's ticks
experiment-length = with slices of { $slice }, must be from { $least } to { $most }
label-needs-region = a label needs a region, and the match has none
label-needs-region-fix = give its tickets a `latency`, or list the regions
label-key-spelling = a label's key is an optional domain and `/`, then up to 63 ASCII letters, digits, `-`, `_` and `.`, with a letter or digit at each end
label-value-spelling = `{ $value }` cannot be a Kubernetes label, which is up to 63 ASCII letters, digits, `-`, `_` and `.`, with a letter or digit at each end
label-value-spelling-fix = rename the queue or region, or change the label
too-many-issuers = at most { $max_issuers }
not-an-ip-range = must be an IP address, or a range such as 10.0.0.0/8
steam-app-id = give the game's App ID
issuer-fix = or add `jwks_url`
provider-name-taken = this name is taken by a built-in provider
provider-name-spelling = a name is at most { $max_provider_chars } of a-z, 0-9 and -
not-https = must start with https://
must-be-given = must be given
config-too-long = a config has at most { $max_config_bytes } bytes
config-empty = the config is empty
config-empty-fix = `evenmatch init` writes one
origin-has-path = an origin is a scheme and a host, with no path
origin-has-path-fix = write it like "https://play.example.com"
too-many-retries = at most 50 pauses
allocator-no-address = there is no address to call
allocator-no-address-fix = add `url`
allocator-unused-address = this address is never called
allocator-unused-address-fix = add kind = "webhook" or kind = "agones"
must-be-from = must be from { $least } to { $most }
must-not-be-zero = must be longer than 0s
timeout-too-long = at most 10m
not-a-web-address = must be an address that starts with https:// or http://
address-has-password = a config is stored and shown, so its addresses cannot hold a password
address-has-password-fix = check each request's signature instead
not-a-variable = must name an environment variable
not-a-variable-fix = put the secret in that variable
unknown-key = unknown key
key-belongs-in = `{ $key }` belongs in [{ $home }]
key-missing = { $missing } is missing
key-missing-fix = add { $missing }
not-a-choice = `{ $word }` is not a choice here
key-not-a-number = this key must be a whole number, 0 or more
expected-time = expected a time such as "2026-03-01T18:00:00Z"
expected-length = expected a length of time such as "30s", in ms, s, m, h, d or w
markdown = this is Markdown, not TOML
markdown-fix = remove the line
odd-space = a space in this line is not a plain one
odd-space-fix = type the line's spaces again
time-needs-quotes = a length of time needs quotes
curly-quotes = these quotes are curly
curly-quotes-fix = use "
text-needs-quotes = text needs quotes
duplicate-key = this key or table is given twice
duplicate-key-fix = keep one of the two
expected-count = expected a whole number, 0 or more
expected-integer = expected a whole number
expected-number = expected a number
expected-boolean = expected true or false
expected-list = expected a list
expected-text = expected text in quotes
expected-table = expected a table
fix-unquote = write { $text } without quotes
time-needs-unit = a length of time needs a unit
fix-make-list = put it in [ ]
fix-example = for example, `{ $key } = { $default }`
fix-write = write { $spelling }

## Patch notes: sentences and values

section-queue = Queue
section-ladder = Ladder
section-closed = Closed.
new = New.
new-for-one-team = New, for a team of { $size }.
new-for-two-teams = New, for { $one }v{ $other }.
new-for-many-teams = New, for { $players } players in { $teams } teams.
no-notes = Nothing changes for players.
weight-rose = Matchmaking now cares more about { $label }.
weight-fell = Matchmaking now cares less about { $label }.
turned-on = { $label }: now on.
turned-off = { $label }: now off.
added = { $label }: added.
removed = { $label }: removed.
adjusted = { $label }: adjusted.
changed = { $label }: now { $now } (was { $was }).
effect-of-tighter-limit = Expect closer matches, and somewhat longer waits.
effect-of-looser-limit = Expect shorter waits, and a wider range of skill.
unset-all = all
unset-whole-wait = the whole wait
unset-unlimited = unlimited
unset-as-for-newcomers = as for newcomers
unset-none = none
points =
    { $count ->
        [one] 1 point
       *[other] { $count } points
    }
widening-step = { $bound } after { $wait }
widening-capped = { $start }, widening by { $growth } a second up to { $cap }
widening = { $start }, widening by { $growth } a second
weeks =
    { $count ->
        [one] 1 week
       *[other] { $count } weeks
    }
days =
    { $count ->
        [one] 1 day
       *[other] { $count } days
    }
hours =
    { $count ->
        [one] 1 hour
       *[other] { $count } hours
    }
minutes =
    { $count ->
        [one] 1 minute
       *[other] { $count } minutes
    }
seconds =
    { $count ->
        [one] 1 second
       *[other] { $count } seconds
    }

## The findings of a review

review-unused-ladder-fix = set `ladder = "{ $name }"` in a queue, unless its results come from elsewhere
review-misspelt-ladder = no queue rates on this ladder, but one rates on { $other } with default settings
review-unused-ladder = no queue rates on this ladder
review-shared-ladder = solo and team queues share this rating, though they test different skills
review-shared-ladder-fix = give each a ladder, and link them with `borrow_from`
review-small-k = K is too small: a season is about { $games } games at { $per_week } a week, and they leave { $left }% of a newcomer's error
review-small-k-fix = raise K for the first games, lengthen the season, or use `model = "even"`
review-large-k = K is too large: at { $settled }, luck alone moves a veteran by ±{ $wander } points
review-large-k-fix = let K fall to between 16 and 32 with `k_by_games`
review-long-placement = placement takes { $length } games, and a season is about { $games } games at { $per_week } a week
review-long-placement-fix = use at most { $most }, or lengthen the season
review-short-placement = after so little placement, a first rank is mostly luck
review-short-placement-fix = use 5 to 10 games
review-no-seasons = there is no season policy, so ranks go stale unless you end seasons by hand
review-hard-reset = a hard reset forgets everyone's skill, so each season opens with lopsided matches
review-hard-reset-fix = use "soft", with `keep = 0.75`
review-late-decay = a season of { $length } ends before any decay starts
review-late-decay-fix = shorten it, or remove `decay`
review-no-queue-fix = add a `[queues.NAME]` table, unless it is only for rating histories
review-no-queue = there is no queue, so nobody can be matched
review-alerts-off = every alert is off, so players will notice a fault before you do
review-alerts-off-fix = turn them on, and tune their thresholds
review-wait-alert = no ticket waits over { $longest }, so the alert on waits never fires
review-wait-alert-fix = set it to about half the timeout
review-model-fix = set its ladder's `model = "even"`, or try each on your own history with `evenmatch compare`
review-duel-model-in-teams = the model `{ $model }` was made for 1v1: in teams of { $size } it is slow to tell teammates apart
review-duel-model-in-crowds = the model `{ $model }` was made for 1v1: it takes a match of { $teams } for many duels
review-overconfident-model = the model `{ $model }` grows overconfident in matches of { $teams } teams, unless it is fitted
review-no-team-gap = there is no team gap limit, so a quiet hour can give a lopsided match
review-no-spread = there is no limit on spread, so a beginner can meet the very best
review-uncertainty-window = a newcomer's match may pass the limit on spread of { $limit }, by { $deviations } of their deviations
review-uncertainty-window-fix = remove it: uncertain ratings already wait less for a close match
review-no-party-bonus = there is no party bonus, so friends who queue together will beat solo players
review-falling-party-bonus = a party of { $larger } gets less of a bonus than a party of { $smaller }
review-falling-party-bonus-fix = list every size: one that is left out gets 0
review-no-party-gap = a party counts as its mean, so a duo of 2400 and 600 meets players of 1500
review-party-meets-solos = a party of { $largest } can meet a team of solo players
review-party-meets-solos-fix = set `party_mismatch = { $most }` under `limits`
review-starts-short = one long wait starts a match with empty seats, however fast it is filling
review-starts-short-fix = use `policy = "lookahead"`, which weighs empty seats against the wait
fix-use = use `{ $setting }`
review-word-is-no-wildcard = `{ $word }` is a value like any other here, so those who have it never join one who chose
review-uncapped-widening = the widening has no cap: it reaches { $reach } after { $timeout }
review-uncapped-widening-fix = add `max`: past it, no match is better than this one
review-late-step = tickets expire after { $timeout }, before this step
review-late-step-fix = bring it forward, or lengthen `timeout`
review-free-waiting = waiting is free, so tickets hold out for a perfect match until they expire
review-free-off-role = a second-choice role is free, so first choices count for nothing
review-unlisted-ladder = no ladder `{ $name }` is listed, so it starts empty, with default settings
did-you-mean = did you mean `{ $meant }`?
fix-add = add `{ $setting }`
fix-start-from = start from `{ $setting }`
