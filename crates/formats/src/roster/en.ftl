## Splits, and why there is none

left-out = left out: { $problem }
option-number = Option { $number }
round-number = Round { $number }
# English readers get the balancer's own, fuller wording in place of the messages from here to
# `no-split`, and of each `rule-` message.
too-few-players = { $teams } teams need { $teams } players or more
pinned-to-no-team = { $name } is pinned to team { $team }, but there are { $teams } teams
no-seat-for-roles = { $name }: no team has a seat for { $roles }
not-in-roster = `{ $name }` is not in the roster
clash-too-few-seats = { $players } players accept only { $roles }, with { $seats } seats for them
clash-rules = these rules cannot all hold in { $teams } teams
no-split = no split is possible: { $reason }{ $rules }
team-heading = Team { $number } (mean { $mean }, win chance { $chance })
unranked = unranked
off-role = off-role
bench = Bench: { $names }
gap-with-empty-seat = Gap: { $gap }; with the empty seat counted, a cost of { $cost }, proven the lowest
gap-proven = Gap: { $gap }, proven the smallest
gap-with-bound = Gap: { $gap }; no split has less than { $bound }
cost-proven = Gap: { $gap }; weighted cost { $cost }, proven the lowest
cost-with-bound = Gap: { $gap }; weighted cost { $cost }, and no split has less than { $bound }
lane-gaps = Lane gaps: { $lanes }
snake-draft = A captains' snake draft: gap { $gap }, favourite's win chance { $chance }
caution-one-sided = the favourite's win chance is { $chance }, outside 45–55%
caution-uneven-teams = team sizes differ, so a smaller team is given stronger players
caution-unranked-bunched = the rules keep the unranked players from being shared out evenly
caution-repeated = no new split was found, so this one is a repeat
caution-rule-broken = a rule is broken: { $rule }
gap = Gap: { $gap }
rule-together = { $players } are kept together
rule-apart = { $players } are kept apart
rule-pinned = { $players } is pinned to team { $team }
rule-roles = { $players } plays only { $roles }
rule-shared-out = { $players } are shared out evenly
unreadable-lines =
    { $count ->
        [one] a line cannot be read:
       *[other] { $count } lines cannot be read:
    }
in-line = line { $line }{ $text }: { $message }

## Reading a roster

word-not-understood = { $word } is not understood
unclear-whom = it is not clear whether this is about { $own } or a player called { $word }
doubt-ranking-or-rating = { $heading } holds small numbers: 1 may be the best (a ranking) or the worst (a rating)
doubt-skill-or-liking = { $headings } may be the skill in each role, or the liking for it
no-name-column = no column holds the names: the headings are { $all }
no-rating-column = no column holds a rating or a tier; not read: { $unread }
doubt-last-names = { $heading } holds last names, or more players who each need a row
doubt-together-or-apart = { $heading } ties players to each other, and may mean together or apart
doubt-division = { $heading } may be the tier's division
doubt-two-skill-columns = the skill may be in { $one } or in { $other }, and they differ
unclear-skill = it is not clear which skill { $typed } means
unclear-word = it is not clear what { $word } refers to
word-names-partner = { $word } seems to name a partner: take it out, and set a rule for the two
not-a-tier = { $typed } is not a number or a tier of { $title }
hint-own-roles = { " " }(you can list roles of your own)
not-a-role = { $typed } is not a role{ $hint }
own-tier-table = your own table
hint-did-you-mean = { " " }(did you mean `{ $word }`?)
no-such-division = { $tier } has no division { $division } in { $title }
rating-out-of-range = a rating is a number within ±{ $max_magnitude }
name-missing = the name is missing
name-has-control-character = an id or name cannot hold control characters
name-too-long = an id or name has at most 128 characters
every-role-refused = every role is refused
expected-player = expected a name, a tier and roles
word-may-be-player = { $word } is not understood: if it is another player, give each a line
title-or-player = this may be a title or a player (for a player, add `unranked`)
no-tier-found = no tier or rating was found (if it is all a name, add `unranked`)
name-repeated = the same name is on line { $first }
off-the-scale = { $number } is not on the same scale as the other players' skills
letter-may-be-grade = { $letter } may be a grade of your own: say what each is worth, or spell the tier out
lines-not-players = these lines are not players: { $lines }
words-passed-over = these words are passed over, by line: { $lines }
names-to-check = check these names, by line: { $lines }
lines-correcting = these lines correct earlier ones: { $lines }
lines-not-playing = these lines say that someone is not playing: { $lines }
labels-unshared = nobody shares these labels, by line: { $lines }
partner-missing = the partner { $label } is not in the roster, and nobody else has that label
form-list = a list with a player on each line
form-chat = a chat, where a later message corrects an earlier one
form-lobby-log = a lobby's log, without those who left
read-from-text = read { $good } players from { $form }{ $encoding }
read-from-table = read { $count } players from a table: { $read }
read-from-bare-table = read { $count } players from a table with no header: { $read }
columns-not-read = these columns are not read: { $unread }
skills-as-marks = skills are read as marks out of { $top }, each worth { $unit } rating points
nobody-sits-out = nobody sits out, since { $count } players make { $teams } even teams: for smaller teams, give their size
rated-in-group = { $found } of { $all } players have a rating in the group
rated-on-ladder = { $found } of { $all } players have a rating on the ladder `{ $ladder }`
as-the-median = , the median of the others
unranked-count-as = unranked players count as { $points }{ $why }: { $names }
tiers-of-game = tiers are read as in { $title }
tiers-counting-down = tiers are read as in { $title }, where division 1 is the highest
tiers-counting-up = tiers are read as in { $title }, where division 1 is the lowest
column-is-empty = nobody has a value for { $heading }
roles-of-a-team = each team's roles are { $roles }
roles-not-used = roles are not used, since no team's roles were given
not-a-team-number = { $text } is not a team's number
not-a-number = { $text } is not a number
not-yes-or-no = { $text } is not yes or no
in-column = column { $heading }: { $cause }
may-be-leaving = this may say that { $sender } is not playing: if so, write `out`, and if not, remove the line
small-talk = these messages are taken for small talk: { $lines }
letter-grades = a table of letter grades, with S above A
stored-far-from-typed = these players' stored ratings are used, and are far from what was typed: { $names }
roles-need-head-count = roles are not used, since { $count } players do not make { $teams } full teams of { $size }
