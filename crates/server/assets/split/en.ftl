### The splitter's pages. The server sends each message as a plain template, so none can select a plural.

## Every page

title = Fair teams
other-language = 한국어
key = This server needs an API key
wrong-key = The server does not know that key.
weak-key = That key is not allowed to do this.
use-key = Use this key
offline = The server cannot be reached. Nothing is lost: try again.

## The guide

guide = How it works
guide-paste = Paste the players as you have them, with a tier or rating and any roles.
guide-split = Get the most even teams that the roles and your rules allow. Reroll or swap, then copy them to the chat.
guide-record = Record the winner. Your group's ratings learn from it, so the next teams are fairer still.

## Pasting

paste = Paste the players
paste-hint =
    Ana, Plat IV, jg
    Bo 1520 mid/top

    Or a chat, a sign-up list or a spreadsheet
read = Read
open = Open file
example = Example
example-roster =
    Ana, Plat IV, jg
    Blue Fox, Gold 2, mid/top
    Comet, Diamond 1, top/jg
    Juno, Gold 3, support
    Maple, Emerald 3, adc/mid
    Night Owl, Emerald 4, top
    Otter, Plat 1, mid
    Pebble, unranked, fill
    Wren, Gold 1, adc/support
    Zed, Bronze 2, support/top

## The players

head-count = Players: { $count }
rules-hint = Tap to correct. ⋯ has duos and pins
rules-of = Rules for { $name }
name = Name
rating = Tier or MMR
roles = Roles
any = any
unranked = unranked
role-ratings = Skill by role
role-ratings-hint = mid=Gold 1, top=Silver 2
party = Together
party-hint = a shared label
apart = Apart
apart-hint = a shared label
avoid = Avoids
avoid-hint = names
team = Pinned team
role = Pinned role
role-hint = mid
grade = Grade
grade-hint = shared evenly
reserve = Reserve
remove = Remove
add = Add a player
bad-line = Line { $line } is left out: { $cause }
retry = Add it
dismiss = Leave it out
fix-rows = Correct the marked players first.

## The column picker

columns = What each column holds
fix-columns = Say what the columns hold first.
accept-columns = These are right
not-read = Not read
rating-in = Skill as { $role }
liking-for = Liking for { $role }
column-name = Name
column-last-name = Last name
column-rating = Rating (more is better)
column-tier = Tier
column-division = Division
column-points = LP
column-ranking-from-1 = Ranking (1 is best)
column-roles = Roles
column-more-roles = Other roles
column-refused-roles = Refused roles
column-party = Together with
column-apart = Apart (a label)
column-avoid = Avoids (names)
column-team = Pinned team
column-pinned-role = Pinned role
column-reserve = Reserve
column-playing = Is playing
column-time = Time sent

## Options

teams = Teams
game = Tiers of
seats = Roles of
auto = Auto
no-roles = No roles
lol = LoL
overwatch = Overwatch
valorant = Valorant
dota = Dota 2
football = Club sports
more = More options
bench-rest = Keep teams the same size, with a rotating bench
first-choice = Favour first-choice roles
even-lanes = Favour even lanes
even-spread = Favour a similar spread in each team
stratify = Share out each tier evenly
team-size = Players in a team
unranked-as = Unranked counts as
median = the median
tolerance = Extra gap allowed for variety
rounds = Rounds to plan
own-roles = Your own roles
own-tiers = Your own tiers
bad-tiers = Write your own tiers as S=2000, A=1700.
options = Options to offer
column = Share out a column evenly
column-hint = its heading
group = Your group's name
group-hint = optional
uses-group = Use its ratings
group-page = Ratings and games
split = Split into teams

## The teams

round = Round { $number }
option = Option { $number }
unread = Lines that could not be read are left out: { $count }
stale = These teams are from before your last edit.
resplit = Split again
team-line = Team { $number } (mean { $mean }, win chance { $chance })
swap-hint = Tap two players to swap them
team-number = Team { $number }
mean = mean { $mean }
win-chance = wins { $chance }
off-role = off-role
bench = Bench
gap = Gap
proven = proven the best
bound = at most { $gap } from the best
was = was { $gap } before the swap
lane-gaps = Lane gaps
snake = Captains' draft
snake-figures = gap { $gap }, favourite { $chance }
copy = Copy
copy-all = Copy all
copied = Copied
reroll = Reroll
next = Next round
restart = Back to round 1
chat-text = Text and files
csv = Save as CSV
json = Save as JSON

## Recording a result

who-won = Who won?
record-hint = The ratings of “{ $group }” learn from it, and are used next time. The group is private to whoever has its link.
won = Team { $number } won
draw = Draw
undo = Undo
recorded = Recorded.

## A group's page

unnamed-group = My group
group-gone = That group has been deleted, or its link is wrong.
link-hint = Only those who have this page's link can open the group. Keep a copy: it is also the way in from another device.
use-group = Make teams
copy-link = Copy link
ratings = Ratings
group-rating = Rating
outcomes = W-D-L
no-games = Nobody has a rating yet. Record a game's winner first.
games = Games
win = Won
loss = Lost
newer = Newer
older = Older
reset = Reset
reset-of = Reset { $name }
was-reset = { $name } was reset.
confirm-reset = { $name } will start again, from the tier that you next type.
confirm-undo = This record is removed, and the ratings are worked out without it.
delete-group = Delete the group
confirm-delete = The group and all its games are deleted for good.
