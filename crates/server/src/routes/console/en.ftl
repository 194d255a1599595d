## Shared

adjust-points = Adjust points
alerts = Alerts
all = All
audit-log = Audit log
confirm-irreversible = I know that this cannot be undone.
erase = Erase
experiments = Experiments
export = Export
flags-and-disputes = Flags and disputes
group-board = Group board
health = Health
history = History
in-the-last-hour = in the last hour
ladder = Ladder
ladders = Ladders
leaderboards = Leaderboards
lift-a-suspension = Lift a suspension
lift-the-cooldown = Lift the cooldown
live-queues = Live queues
longest-wait = Longest wait
match = Match
matches = Matches
merge = Merge
name = Name
now = now
other = other
pause-drain-or-open = Pause, drain or open
placement-progress = Placement { $played }/{ $of }
player = Player
players = Players
points = Points
points-count =
    { $points ->
        [one] 1 point
       *[other] { $points } points
    }
preview = Preview
queue = Queue
rank = Rank
rating = Rating
reason = Reason
region = Region
rules = Rules
season = Season
settle = Settle
state = State
status = Status
suspend = Suspend
tickets-waiting = Tickets waiting
void-their-results = Void their results
wait-over-time = Wait over time (UTC)
what = What
when = When

## account_forms.rs

not-confirmed = Tick the box to confirm.
merge-note = This id's standings, results, flags and logins pass to the other id, on every ladder. Nobody else moves.
merged-into = Merged into
merge-into = The id that goes on
merge-unknown-id = Give the exact id of another player.
cooldown-note = They can queue at once, and their count of dodges starts again.
export-note = The file holds everything that is kept about them, and names nobody else.
erase-note = Their name, standings, history and tickets are deleted. Their results stay under an alias, so that others' ratings stand.
erase-in-live-match = They are in a live match. Wait until it ends, or open it from their page and abort it.

## audit.rs

who = Who
audit-action = What
audit-empty = No admin has done anything yet.
audit-cleared-flag = Cleared flag
audit-confirmed-flag = Confirmed flag
audit-suspended-until = Suspended until
audit-suspended = Suspended
audit-lifted-a-suspension = Lifted a suspension
audit-adjusted-points = Adjusted points
audit-voided = Voided
audit-voided-player = Voided a player's results
audit-corrected = Corrected
audit-merged = Merged in the id
audit-started-a-rebuild = Started a rebuild
audit-ended-season = Ended season
audit-changed-the-ladder = Changed the ladder
audit-lifted-a-cooldown = Lifted a cooldown
audit-exported-a-player = Exported a player
audit-erased-a-player = Erased a player
audit-settled-dispute = Settled the dispute of
audit-dismissed-dispute = Ended unrated the dispute of
audit-aborted = Aborted
audit-opened-the-queue = Opened the queue
audit-paused-the-queue = Paused the queue
audit-drained-the-queue = Drained the queue
audit-closed-the-region = Closed the region
audit-opened-the-region = Opened the region
audit-put-in-force = Put in force

## board.rs

activity = Activity
title = Title
seats = Seats
wanted = Wanted
members = Members
applicants = Applicants
expires = Expires
search = Search
board-empty = No group is looking for players.
group-open = open
group-full = full
group-queued = queued
group-ended = ended

## changes.rs

change-win = win
change-loss = loss
change-draw = draw
change-left = left
change-dodge = dodge
change-decay = decay
change-new-season = new season
change-import = import
change-match-voided = match voided
change-result-corrected = result corrected
change-ids-merged = ids merged
change-tiers-recut = tiers recut
change-top-tiers-seats = top tier's seats
change-adjustment = adjustment
placed = placed
promoted-from = promoted from { $before }
demoted-from = demoted from { $before }
series-score = series { $wins }–{ $losses }
rank-cause-result = result
rank-cause-pull = pull toward the rating
rank-cause-place = place
rank-cause-stats = stats
rank-cause-entry = entry cost
rank-cause-uncontested = an easy or repeated opponent
rank-cause-ceiling = the rank is far over the rating
rank-cause-joined-late = joined late
rank-cause-refund = a result was voided or corrected
rank-cause-teammate-left = a teammate left
rank-cause-penalty = penalty
rank-cause-protection = demotion protection
rank-cause-series = promotion series
rank-cause-decay = decay
rank-cause-adjustment = adjustment
rank-cause-merge = the merged id's rank
rank-cause-rating = read from the rating
rank-cause-limit = end of the ladder
rating-cause-result = result
rating-cause-margin = margin
rating-cause-performance = performance
rating-cause-growth = growth
rating-cause-company = first company
rating-cause-time-away = time away
rating-cause-placement = placement
rating-cause-high-rating = high rating
rating-cause-left = left the match
rating-cause-teammate-left = a teammate left
rating-cause-party-left = a party member left
rating-cause-joined-late = joined late
rating-cause-repeat = a repeated match
rating-cause-new-opponents = too many new opponents
rating-cause-character = the character's own rating
rating-cause-smurf = far beyond the rating
rating-cause-smurf-opponent = an underrated opponent
rating-cause-zero-sum = zero sum
rating-cause-win-floor = a win never lowers it
rating-cause-result-first = a loss never raises it
rating-cause-carried = carried over

## config.rs

versions = Versions
edit = Edit
difference = Difference
difference-empty = No line changes.
patch-notes = Patch notes
version = Version
since = Since
by = By
report = Report
its-health = Its health
restore = Go back to it
in-force = in force
the-config-file = the config file

## config_forms.rs

edit-outdated = The rules changed while you were editing. Your text would undo that change: read the difference again.
config = Config
edit-file-only-note = Keys that name an outside address, a secret or a file can be changed only in the config file.
put-in-force = Put in force
edit-the-rules = Edit the rules
edit-not-previewed = The text has changed since its preview. Read the new preview, and then put it in force.
restore-title = Go back to a version
edit-not-confirmed = Part of this cannot be undone. Tick the box to confirm.
findings = Findings
findings-empty = The check finds nothing.
preview-ended-tickets = Waiting tickets that no longer fit, and would end: { $ended }.
preview-ends-experiment = This ends or changes the experiment on { $queue }.
preview-starts-experiment = This puts an experiment on { $queue }.
preview-irreversible = Going back would not undo this:
level-error = error
level-warning = warning
level-advice = advice
finding-line = line { $line }
finding-untranslated = This is not valid.

## experiments.rs

metric-wait = Mean wait
metric-spread = Mean spread
metric-fairness = Expected to be even
metric-cancels = Cancels
metric-play-again = Play again
experiments-note = A queue takes turns between its own rules, version A, and changed ones, version B, in slices of time.
experiments-empty = No experiment is running.
end-or-adopt = End or adopt
start-an-experiment = Start an experiment
verdict-not-begun = not begun
verdict-running = running
verdict-a-wins = A wins
verdict-b-wins = B wins
verdict-no-difference = no difference
figure = Figure
experiment-difference = B minus A, with 95% confidence
version-now = Version now
experiment-slices = slices of { $slice }
pairs-of-slices-done = Pairs of slices done
version-b-changes = Version B changes
experiment-running-note = The verdict comes at the end. Stopping when an interval looks good often finds a winner where there is none.
experiment-too-early = too little play so far
experiment-too-early-to-return = not known yet: a slice counts two hours after it ends
interval = { $low } to { $high }
decides = decides
experiment-rules-field = The keys that version B changes, as TOML
the-figure-that-decides = The figure that decides
experiment-length-field = Length, such as 36h or 7d
experiment-slice-field = Slice, or empty for three timeouts and at least 10m
start = Start
not-a-length-of-time = Write a length of time as a number and a unit, such as 30m, 36h or 7d.
keep-version-a = Keep version A
adopt-version-b = Adopt version B
from-now-on = From now on
end-the-experiment = End the experiment

## explanation.rs

measure-wait = Longest wait
measure-spread = Rating spread
measure-team-gap = Team gap
measure-win-chance = Favourite's chance, by the matched ratings alone
measure-team-distance = Team's distance from the mean
measure-variance-gap = Gap in inner spread
measure-role-gap = Widest gap in a role
measure-latency = Worst latency (ms)
measure-off-role = Players off their first role
measure-party-mismatch = Gap in party size
measure-rematch = Pairs who met recently
measure-size-gap = Gap in team size
why-private-match = Its players or the game chose these teams, so no limit applied.
why-these-players = After a wait of up to { $wait }, these { $players } players were the best fit that the queue found: their ratings lie within { $spread } points.
why-these-teams = After a wait of up to { $wait }, these { $players } players were the best fit that the queue found: their ratings lie within { $spread } points, and this split leaves the teams' means { $gap } apart.
measure = Measure
setting = Setting
value = Value
limit-at-this-wait = Limit at this wait
cost-of-each-unit = Cost of each unit
why-spread-note = A player in placement, or with an uncertain rating, may widen the limit on spread.

## flags.rs

flags-open-tab = Open
disputed-results = Disputed results
disputes-more = These are the oldest. More show as they are settled.
flagged-accounts = Flagged accounts
flags-note = A flag is a suspicion for a person to review. It punishes nobody.
reported-by = Reported by
ends-unrated-at = Ends unrated at
disputes-empty = No result is disputed.
raised = Raised
suspicion = Suspicion
evidence = Evidence
flag-confirmed = confirmed
flag-cleared = cleared
flag-open = open
review = Review
flags-empty = No flag waits on any ladder.
smurf = smurf
boosting = boosting
disputes-often = disputes often
throwing = throwing
win-trading = win trading
# An English page shows a flag's stored evidence in place of these five.
evidence-win-trading = met the same opponent in { $games } games
evidence-disputing = several of their last { $games } reports were disputed
evidence-smurf = played { $points } points above average in { $games } games
evidence-below-usual = played { $points } points below their usual level in { $games } games
evidence-above-usual = played { $points } points above their usual level in { $games } games
review-confirm = Confirm: the suspicion stands
review-clear = Clear: the account is honest
verdict = Verdict
review-note = Confirming punishes nobody. It leads to the player's page, where you can suspend them or void their results.
review-a-flag = Review a flag
save-the-verdict = Save the verdict

## forms.rs

needs-admin = This takes an admin's login.
form-token-wrong = This form was not made for your login. Open it again.
reason-field = Reason, for the audit log
no-choice = Choose one of the options.

## frame.rs

not-found = Not found
not-allowed = Not allowed
page-failed = This page cannot be shown
done = Done.
live-stale = The server is not answering. These figures are old.
live-held = Refreshing waits while text is selected.
problem-invalid = What you entered is not valid.
problem-forbidden = You are not allowed to do this.
problem-not-found = It does not exist, or is no longer kept.
problem-conflict = This cannot be done now. See whether something has changed meanwhile.
problem-unavailable = The server cannot do this now. Try again shortly.
problem-internal = The server failed. The cause is in its log.
english-detail = Technical detail, in English

## health.rs

period-1h = Hour
period-1d = Day
period-7d = Week
period-28d = 4 weeks
version-number = Version { $version }
severity-warning = Warning
severity-notice = Notice
sent = Sent
severity = Severity
what-was-seen = What was seen
alerts-none-active = No alert holds now.
alerts-off = Alerts are switched off in the config.
alerts-none-sent = No alert has been sent.
see-the-cause = See the cause
see-the-rules = See the rules

## history.rs

rating-change-by-change = Rating, change by change
series-rating = rating
size-of-each-change = Size of each change
rating-by-role = Rating by role
rating-by-character = Rating by character
history-empty = Nothing has happened yet.

## ladder_forms.rs

suspend-for-a-day = A day
suspend-for-a-week = A week
suspend-for-30-days = 30 days
suspend-indefinitely = Until it is lifted
suspend-note = A suspended player cannot queue, and is on no leaderboard. A waiting ticket is cancelled.
for-how-long = For how long
every-ladder = Every ladder
where = Where
adjust-points-field = Points to give, or with a minus, to take
adjust-note = The rating stays as it is. A player in placement gets or pays the points when it ends.
adjust-bad-points = The points must be a whole number within ±100,000, and not 0.
void-player-note = All their results on this ladder become void. They and their parties give back what they gained, and their victims are refunded.
void-preview-counts = Players who would move: { $changed }. Into another tier: { $tiers }.
void-preview-empty = Nobody would move.
void-preview-more = Only those who move furthest are listed.

## leaderboard.rs

won = Won
lost = Lost
leaderboard-empty = Nobody has a rating yet.

## links.rs

config-version = config version { $version }

## login.rs

login-failed = That key is not valid.
api-key = API key
log-in = Log in
login-note = Any key can read. Changing anything takes an admin key.

## match_forms.rs

correct-has-erased-player = One of its players has been erased, so it can be voided but not corrected here.
void-note = The losers are refunded. A winner gives points back only if they won alone or as one party. For a cheater, void their results from their own page.
void-the-result = Void the result
correct-place-field = Place of team { $number }
correct-score-field = Score of team { $number }
correct-note = Equal places are a draw. The match's players get the difference, and nobody else moves. A void result counts again.
correct-the-result = Correct the result
correct-bad-number = Each place must be a whole number, and each score a number.
settle-not-disputed = This match is not in dispute, or has been settled.
end-it-unrated = End it unrated
what-counts = What counts
settle-the-dispute = Settle the dispute
settle-won-by = Won by { $winners }: { $outcome }
abort = Abort the match
abort-note = The match ends with no result, and nobody is penalised. Its players must queue again. The game server is told only through the event.
abort-has-ended = This match has already ended.

## match_page.rs

match-shares-id = A match that was made elsewhere has this id too.
first-reported = First reported as:
refunds = Refunds
players-reports = Players' reports
why-this-match = Why this match
why-past-retention = It is past retention, so only its result is kept.
why-made-elsewhere = It was made elsewhere, and only its result was reported.
unrated = unrated
experiment-version-b = experiment: version B
correct = Correct
void-action = Void
declined-by = Declined by
no-answer-from = No answer from
at-fault = At fault:
says = Says
team-number = team { $team }
team-in-place = team { $team } in place { $rank }

## matches.rs

match-id = Match id
formed = Formed
mean-rating = Mean rating
team-gap = Team gap
quality = Quality
matches-empty = No matches yet.
ready-check = ready check
finding-a-server = finding a server
playing = playing
disputed = disputed
finished = finished
aborted = aborted
corrected = corrected
result-void = void

## menu.rs

team-splitter = Team splitter
language-name = English
log-out = Log out

## mod.rs

no-such-page = There is no such page.

## overview.rs

latest-matches = Latest matches
mean-wait = Mean wait
within-45-55 = Within 45–55%
waiting = Waiting
wait-p90 = Wait p90

## player.rs

no-such-player = No player has exactly that id.
flags = Flags
past-seasons = Past seasons
what-admins-did = What admins did
ticket = Ticket
live-match = Live match
party = Party
lobby = Lobby
cooldown-until = Cooldown until
position = Position
won-lost = Won – lost
suspension = Suspension
suspended = suspended
suspended-until = until
suspended-indefinitely = until it is lifted
ladders-empty = They are on no ladder.
ticket-waiting = waiting
ticket-proposed = proposed
ticket-matched = matched
ticket-cancelled = cancelled
ticket-expired = expired
peak = Peak
top-share = top { $share }
protection-left = protected losses left: { $losses }
winning-streak = { $games } won in a row
losing-streak = { $games } lost in a row

## queue.rs

queue-paused = paused
queue-draining = draining
queue-closed = closed
queue-long-waits = long waits
queue-open = open
obstacle-paused = The queue is paused
obstacle-no-node = No node runs this queue
cause = Cause
tickets = Tickets
opens = opens
closes = closes
health-report = Health report
its-matches = Its matches
its-experiment = Its experiment
what-holds-tickets-back = What holds tickets back
obstacles-empty = Nobody is held back.
regions = Regions
close-a-region = Close a region
expired = Expired
region-closed = closed
region-open-action = Open
region-open = open
region-close-action = Close
cost = Cost
regions-empty = No region is in use.

## queue_forms.rs

state-open = Open: take tickets, and form matches
state-paused = Pause: take tickets, but form no matches
state-draining = Drain: match those who wait, but take no more
apply = Apply
region-choice-closed = Closed
region-choice-open = Open
new-state = New state
region-note = No queue places a new match in a closed region. Matches that have begun go on.
region-title = Close or open a region
region-missing = Name the region.

## reasons.rs

# An English page shows the stored reason in place of each `ended-` message.
ended-withdrawn = it was withdrawn
ended-barred = a player may not queue now
ended-timed-out = no match was found in time
ended-lapsed = its client stopped answering
ended-queue-removed = its queue was removed
ended-queue-closed = its queue closed
ended-not-admitted = it does not fit the queue's new rules
ended-declined = a player declined
ended-not-accepted = a player did not accept in time
ended-interrupted = the service was down during the ready check
ended-player-left = a player left
ended-no-server = no game server could be allocated
ended-no-result = no result was reported in time
ended-unsettled = its dispute was not settled in time
ended-party-changed = the party's members changed
obstacle-too-few-players = Too few players
obstacle-region-or-latency = Region or latency
obstacle-attributes = Attributes
obstacle-separate-pools = Separate pools
obstacle-players-wishes = Players' wishes
obstacle-rating = Rating
obstacle-roles = Roles
obstacle-balance = Balance
obstacle-quality = Quality

## search.rs

players-id-or-name = Player's id or name
id = Id
search-prompt = Type any part of an id or a name.
search-empty = No id or name holds that.
search-indexing = Many new players are still being indexed. Until then, only their whole ids find them.
search-more = More may match. Type more to narrow them down.

## tables.rs

next-page = Next page

## teams.rs

team-heading = Team { $number }
team-place = place { $place }
team-score = score { $score }
team-win-chance = win chance { $chance }
team-expected-place = expected place { $place }
team-mean = mean { $rating }
role = Role
matched-as = Matched as
wait = Wait
stored = stored
bot = bot
seat-erased = erased
left = left
joined-late = joined late
seat-party-bonus = { $rating }, party bonus { $bonus }
seat-party-size = in a party of { $size }
seat-party-pull = pulled toward its best player
autofilled = autofilled
off-role = off role

## visit.rs

reason-missing = Give a reason.
reason-too-long = A reason has at most 1,000 characters.
