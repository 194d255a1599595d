## Shared

adjust-points = 포인트 조정
alerts = 알림
all = 전체
audit-log = 감사 기록
confirm-irreversible = 되돌릴 수 없음을 확인했습니다.
erase = 삭제
experiments = 실험
export = 내보내기
flags-and-disputes = 의심 계정·분쟁
group-board = 파티 모집
health = 매칭 상태
history = 기록
in-the-last-hour = 최근 1시간
ladder = 래더
ladders = 래더
leaderboards = 리더보드
lift-a-suspension = 정지 해제
lift-the-cooldown = 대기 제한 해제
live-queues = 실시간 큐
longest-wait = 최장 대기
match = 매치
matches = 매치
merge = 계정 통합
name = 이름
now = 현재
other = 기타
pause-drain-or-open = 중지·마감·열기
placement-progress = 배치 { $played }/{ $of }
player = 플레이어
players = 플레이어
points = 포인트
points-count = { $points } 포인트
preview = 미리 보기
queue = 큐
rank = 티어
rating = 레이팅
reason = 사유
region = 지역
rules = 규칙
season = 시즌
settle = 판정
state = 상태
status = 상태
suspend = 이용 정지
tickets-waiting = 대기 중인 티켓
void-their-results = 전적 무효 처리
wait-over-time = 대기 시간 추이 (UTC)
what = 내용
when = 시각

## account_forms.rs

not-confirmed = 확인란을 선택하세요.
merge-note = 이 ID의 순위, 전적, 의심 기록, 로그인이 모든 래더에서 다른 ID로 넘어갑니다. 다른 플레이어는 영향을 받지 않습니다.
merged-into = 다음 ID로 통합됨:
merge-into = 계속 사용할 ID
merge-unknown-id = 다른 플레이어의 정확한 ID를 입력하세요.
cooldown-note = 바로 대기열에 들어갈 수 있고, 닷지 횟수가 초기화됩니다.
export-note = 이 플레이어에 대해 보관 중인 모든 정보를 파일로 받습니다. 다른 플레이어의 정보는 들어 있지 않습니다.
erase-note = 이름, 순위, 기록, 티켓이 삭제됩니다. 다른 플레이어의 레이팅이 유지되도록 경기 결과는 가명으로 남습니다.
erase-in-live-match = 진행 중인 매치에 참가하고 있습니다. 매치가 끝날 때까지 기다리거나, 플레이어 페이지에서 매치를 열어 중단하세요.

## audit.rs

who = 처리자
audit-action = 조치
audit-empty = 아직 관리자 조치가 없습니다.
audit-cleared-flag = 의심 해제
audit-confirmed-flag = 의심 확정
audit-suspended-until = 이용 정지, 종료
audit-suspended = 이용 정지
audit-lifted-a-suspension = 정지 해제
audit-adjusted-points = 포인트 조정
audit-voided = 경기 무효
audit-voided-player = 전적 무효
audit-corrected = 결과 정정
audit-merged = 계정 통합
audit-started-a-rebuild = 재계산 시작
audit-ended-season = 시즌 종료
audit-changed-the-ladder = 래더 변경
audit-lifted-a-cooldown = 대기 제한 해제
audit-exported-a-player = 플레이어 정보 내보내기
audit-erased-a-player = 플레이어 삭제
audit-settled-dispute = 분쟁 판정
audit-dismissed-dispute = 분쟁 경기 미반영 종료
audit-aborted = 매치 중단
audit-opened-the-queue = 큐 열기
audit-paused-the-queue = 큐 일시 중지
audit-drained-the-queue = 큐 접수 마감
audit-closed-the-region = 지역 닫기
audit-opened-the-region = 지역 열기
audit-put-in-force = 규칙 적용:

## board.rs

activity = 활동
title = 제목
seats = 인원
wanted = 구하는 역할
members = 파티원
applicants = 지원자
expires = 만료 시각
search = 검색
board-empty = 모집 중인 파티가 없습니다.
group-open = 모집 중
group-full = 모집 완료
group-queued = 매칭 중
group-ended = 종료

## changes.rs

change-win = 승리
change-loss = 패배
change-draw = 무승부
change-left = 탈주
change-dodge = 닷지
change-decay = 휴면 감점
change-new-season = 새 시즌
change-import = 가져오기
change-match-voided = 경기 무효
change-result-corrected = 결과 정정
change-ids-merged = 계정 통합
change-tiers-recut = 티어 기준 변경
change-top-tiers-seats = 최상위 티어 자리
change-adjustment = 조정
placed = 배치 완료
promoted-from = { $before }에서 승급
demoted-from = { $before }에서 강등
series-score = 승급전 { $wins }–{ $losses }
rank-cause-result = 경기 결과
rank-cause-pull = 레이팅 쪽으로 보정
rank-cause-place = 순위
rank-cause-stats = 개인 기록
rank-cause-entry = 입장 비용
rank-cause-uncontested = 쉽거나 반복된 상대
rank-cause-ceiling = 티어가 레이팅보다 크게 높음
rank-cause-joined-late = 도중 참가
rank-cause-refund = 결과 무효 또는 정정
rank-cause-teammate-left = 팀원 탈주
rank-cause-penalty = 페널티
rank-cause-protection = 강등 보호
rank-cause-series = 승급전
rank-cause-decay = 휴면 감점
rank-cause-adjustment = 관리자 조정
rank-cause-merge = 통합된 ID의 랭크
rank-cause-rating = 레이팅 기준 재산정
rank-cause-limit = 래더의 끝
rating-cause-result = 경기 결과
rating-cause-margin = 점수 차
rating-cause-performance = 개인 기여
rating-cause-growth = 성장
rating-cause-company = 첫 경기 참가자 수준
rating-cause-time-away = 공백 기간
rating-cause-placement = 배치
rating-cause-high-rating = 상위권 보정
rating-cause-left = 탈주
rating-cause-teammate-left = 팀원 탈주
rating-cause-party-left = 파티원 탈주
rating-cause-joined-late = 도중 참가
rating-cause-repeat = 반복된 경기
rating-cause-new-opponents = 신규 상대 과다
rating-cause-character = 캐릭터별 레이팅
rating-cause-smurf = 부계정 보정
rating-cause-smurf-opponent = 상대 부계정
rating-cause-zero-sum = 합계 보정
rating-cause-win-floor = 승패 우선
rating-cause-result-first = 승패 우선
rating-cause-carried = 이월

## config.rs

versions = 버전
edit = 편집
difference = 변경 내용
difference-empty = 바뀌는 줄이 없습니다.
patch-notes = 패치 노트
version = 버전
since = 적용 시각
by = 적용자
report = 보고서
its-health = 당시 매칭 상태
restore = 이 버전으로 되돌리기
in-force = 적용 중
the-config-file = 설정 파일

## config_forms.rs

edit-outdated = 편집하는 동안 규칙이 바뀌었습니다. 이대로 적용하면 그 변경이 취소되니 변경 내용을 다시 확인하세요.
config = 설정
edit-file-only-note = 외부 주소, 비밀 값, 파일을 가리키는 키는 설정 파일에서만 바꿀 수 있습니다.
put-in-force = 적용
edit-the-rules = 규칙 편집
edit-not-previewed = 미리 본 뒤에 내용이 바뀌었습니다. 새 미리 보기를 확인한 다음 적용하세요.
restore-title = 이전 버전으로 되돌리기
edit-not-confirmed = 되돌릴 수 없는 변경이 있습니다. 확인란을 선택하세요.
findings = 검사 결과
findings-empty = 검사에서 발견된 문제가 없습니다.
preview-ended-tickets = 새 규칙에 맞지 않아 종료되는 대기 티켓: { $ended }개.
preview-ends-experiment = { $queue } 큐에서 진행 중인 실험이 끝나거나 바뀝니다.
preview-starts-experiment = { $queue } 큐에 실험이 추가됩니다.
preview-irreversible = 이전 버전으로 돌아가도 되돌릴 수 없습니다:
level-error = 오류
level-warning = 경고
level-advice = 참고
finding-line = { $line }행
finding-untranslated = 설정이 올바르지 않습니다.

## experiments.rs

metric-wait = 평균 대기 시간
metric-spread = 평균 레이팅 범위
metric-fairness = 대등할 것으로 예상되는 매치
metric-cancels = 취소율
metric-play-again = 재참여율
experiments-note = 큐가 일정 시간마다 현재 규칙(A 버전)과 바꾼 규칙(B 버전)을 번갈아 적용합니다.
experiments-empty = 진행 중인 실험이 없습니다.
end-or-adopt = 종료·채택
start-an-experiment = 실험 시작
verdict-not-begun = 시작 전
verdict-running = 진행 중
verdict-a-wins = A 우세
verdict-b-wins = B 우세
verdict-no-difference = 차이 없음
figure = 지표
experiment-difference = B − A (95% 신뢰 구간)
version-now = 현재 버전
experiment-slices = 구간 길이 { $slice }
pairs-of-slices-done = 끝난 구간 쌍
version-b-changes = B 버전의 변경 사항
experiment-running-note = 판정은 실험이 끝난 뒤에 나옵니다. 구간이 좋아 보일 때 멈추면 없는 차이를 있다고 보기 쉽습니다.
experiment-too-early = 아직 표본이 부족합니다
experiment-too-early-to-return = 아직 알 수 없습니다. 각 구간은 끝나고 2시간 뒤에 집계됩니다
interval = { $low } ~ { $high }
decides = 판정 지표
experiment-rules-field = B 버전에서 바꿀 키(TOML)
the-figure-that-decides = 판정 지표
experiment-length-field = 실험 기간(예: 36h, 7d)
experiment-slice-field = 구간 길이(비우면 제한 시간의 3배, 최소 10m)
start = 시작
not-a-length-of-time = 기간은 30m, 36h, 7d처럼 숫자와 단위로 입력하세요.
keep-version-a = A 버전 유지
adopt-version-b = B 버전 채택
from-now-on = 종료 후 규칙
end-the-experiment = 실험 종료

## explanation.rs

measure-wait = 최장 대기
measure-spread = 레이팅 범위
measure-team-gap = 팀 격차
measure-win-chance = 매칭 레이팅만으로 본 우세 팀 승률
measure-team-distance = 전체 평균과의 차이
measure-variance-gap = 팀 내 편차의 차이
measure-role-gap = 역할별 최대 격차
measure-latency = 최대 지연 시간(ms)
measure-off-role = 1순위 역할이 아닌 인원
measure-party-mismatch = 파티 규모 차이
measure-rematch = 최근에 만난 쌍
measure-size-gap = 팀 인원 차이
why-private-match = 플레이어나 게임이 직접 정한 팀이므로 제한이 적용되지 않았습니다.
why-these-players = 최장 { $wait } 대기한 시점에 이 { $players }명은 레이팅 범위가 { $spread }점이어서 큐가 찾은 가장 알맞은 조합이었습니다.
why-these-teams = 최장 { $wait } 대기한 시점에 이 { $players }명은 레이팅 범위가 { $spread }점이고 이렇게 나누면 팀 평균 차이가 { $gap }점이어서 큐가 찾은 가장 알맞은 조합이었습니다.
measure = 항목
setting = 설정
value = 값
limit-at-this-wait = 이 대기 시간의 제한
cost-of-each-unit = 단위당 비용
why-spread-note = 배치 중이거나 레이팅이 불확실한 플레이어가 있으면 레이팅 범위 제한이 더 넓어질 수 있습니다.

## flags.rs

flags-open-tab = 검토 대기
disputed-results = 결과 분쟁
disputes-more = 가장 오래된 분쟁입니다. 처리하면 나머지가 표시됩니다.
flagged-accounts = 의심 계정
flags-note = 의심 기록은 사람이 검토하기 위한 것이며, 자동으로 제재하지 않습니다.
reported-by = 보고한 플레이어
ends-unrated-at = 미반영 종료 시각
disputes-empty = 분쟁 중인 결과가 없습니다.
raised = 발생 시각
suspicion = 의심 유형
evidence = 근거
flag-confirmed = 확정
flag-cleared = 해제
flag-open = 검토 대기
review = 검토
flags-empty = 어느 래더에도 검토할 의심 기록이 없습니다.
smurf = 부계정
boosting = 대리 게임
disputes-often = 잦은 결과 분쟁
throwing = 고의 패배
win-trading = 승패 조작
evidence-win-trading = 같은 상대와 { $games }경기를 반복했습니다
evidence-disputing = 최근 { $games }번의 결과 보고 중 여러 번이 분쟁으로 이어졌습니다
evidence-smurf = { $games }경기에서 평균보다 { $points }점 높은 실력을 보였습니다
evidence-below-usual = { $games }경기에서 평소보다 { $points }점 낮은 실력을 보였습니다
evidence-above-usual = { $games }경기에서 평소보다 { $points }점 높은 실력을 보였습니다
review-confirm = 확정: 의심이 맞습니다
review-clear = 해제: 정상 계정입니다
verdict = 판정
review-note = 확정만으로는 제재하지 않습니다. 이어지는 플레이어 페이지에서 이용 정지나 전적 무효 처리를 할 수 있습니다.
review-a-flag = 의심 기록 검토
save-the-verdict = 판정 저장

## forms.rs

needs-admin = 관리자 로그인이 필요합니다.
form-token-wrong = 현재 로그인으로 연 양식이 아닙니다. 양식을 다시 여세요.
reason-field = 사유(감사 기록에 남습니다)
no-choice = 항목을 하나 선택하세요.

## frame.rs

not-found = 찾을 수 없습니다
not-allowed = 권한이 없습니다
page-failed = 페이지를 표시할 수 없습니다
done = 처리했습니다.
live-stale = 서버가 응답하지 않습니다. 화면의 수치는 이전 값입니다.
live-held = 텍스트를 선택한 동안에는 새로 고치지 않습니다.
problem-invalid = 입력한 값이 올바르지 않습니다.
problem-forbidden = 이 작업을 할 권한이 없습니다.
problem-not-found = 요청한 항목이 없거나 더 이상 보관되어 있지 않습니다.
problem-conflict = 현재 상태에서는 처리할 수 없습니다. 그사이 바뀐 내용이 있는지 확인하세요.
problem-unavailable = 서버가 지금은 처리할 수 없습니다. 잠시 후 다시 시도하세요.
problem-internal = 서버에서 오류가 발생했습니다. 원인은 서버 로그에 있습니다.
english-detail = 기술 정보(영문)

## health.rs

period-1h = 1시간
period-1d = 1일
period-7d = 1주
period-28d = 4주
version-number = 버전 { $version }
severity-warning = 경고
severity-notice = 참고
sent = 발송 시각
severity = 심각도
what-was-seen = 내용
alerts-none-active = 현재 알림이 없습니다.
alerts-off = 설정에서 알림이 꺼져 있습니다.
alerts-none-sent = 발송된 알림이 없습니다.
see-the-cause = 원인 보기
see-the-rules = 규칙 보기

## history.rs

rating-change-by-change = 레이팅 변화
series-rating = 레이팅
size-of-each-change = 변화 폭
rating-by-role = 역할별 레이팅
rating-by-character = 캐릭터별 레이팅
history-empty = 아직 기록이 없습니다.

## ladder_forms.rs

suspend-for-a-day = 1일
suspend-for-a-week = 7일
suspend-for-30-days = 30일
suspend-indefinitely = 해제할 때까지
suspend-note = 정지된 플레이어는 대기열에 들어갈 수 없고 리더보드에서 빠집니다. 대기 중인 티켓은 취소됩니다.
for-how-long = 기간
every-ladder = 모든 래더
where = 범위
adjust-points-field = 지급할 포인트(회수하려면 음수)
adjust-note = 레이팅은 바뀌지 않습니다. 배치 중인 플레이어에게는 배치가 끝날 때 반영됩니다.
adjust-bad-points = 포인트는 0이 아닌 ±100,000 이내의 정수여야 합니다.
void-player-note = 이 래더의 모든 전적이 무효가 됩니다. 본인과 파티원은 얻은 만큼 반납하고, 피해자는 잃은 만큼 돌려받습니다.
void-preview-counts = 변동되는 플레이어 { $changed }명, 그중 티어가 바뀌는 플레이어 { $tiers }명.
void-preview-empty = 변동되는 플레이어가 없습니다.
void-preview-more = 변동이 가장 큰 플레이어만 표시합니다.

## leaderboard.rs

won = 승
lost = 패
leaderboard-empty = 아직 레이팅이 있는 플레이어가 없습니다.

## links.rs

config-version = 설정 버전 { $version }

## login.rs

login-failed = 올바른 키가 아닙니다.
api-key = API 키
log-in = 로그인
login-note = 모든 키로 조회할 수 있습니다. 변경하려면 관리자 키가 필요합니다.

## match_forms.rs

correct-has-erased-player = 삭제된 플레이어가 있어 여기서는 정정할 수 없습니다. 무효 처리는 할 수 있습니다.
void-note = 패자는 잃은 만큼 돌려받습니다. 승자는 혼자 또는 한 파티로 이긴 경우에만 포인트를 반납합니다. 부정행위자는 해당 플레이어 페이지에서 전적을 무효 처리하세요.
void-the-result = 결과 무효 처리
correct-place-field = { $number }팀 순위
correct-score-field = { $number }팀 점수
correct-note = 순위가 같으면 무승부입니다. 이 경기의 플레이어에게만 차이가 반영되며, 다른 플레이어는 영향을 받지 않습니다. 무효였던 결과는 다시 반영됩니다.
correct-the-result = 결과 정정
correct-bad-number = 순위는 정수로, 점수는 숫자로 입력하세요.
settle-not-disputed = 분쟁 중이 아니거나 이미 판정된 매치입니다.
end-it-unrated = 결과를 반영하지 않고 종료
what-counts = 판정
settle-the-dispute = 분쟁 판정
settle-won-by = { $winners } 승리: { $outcome }
abort = 매치 중단
abort-note = 매치가 결과 없이 끝나며 페널티는 없습니다. 참가자는 다시 대기열에 들어가야 합니다. 게임 서버에는 이벤트로만 알립니다.
abort-has-ended = 이미 끝난 매치입니다.

## match_page.rs

match-shares-id = 외부에서 진행된 매치 중에도 ID가 같은 것이 있습니다.
first-reported = 처음 보고된 결과:
refunds = 환급
players-reports = 플레이어의 결과 보고
why-this-match = 매칭 근거
why-past-retention = 보관 기간이 지나 결과만 남아 있습니다.
why-made-elsewhere = 외부에서 진행되어 결과만 보고된 매치입니다.
unrated = 미반영
experiment-version-b = 실험: B 버전
correct = 결과 정정
void-action = 무효 처리
declined-by = 거절한 플레이어:
no-answer-from = 응답하지 않은 플레이어:
at-fault = 원인 제공:
says = 보고 내용
team-number = { $team }팀
team-in-place = { $team }팀 { $rank }위

## matches.rs

match-id = 매치 ID
formed = 생성 시각
mean-rating = 평균 레이팅
team-gap = 팀 격차
quality = 품질
matches-empty = 아직 매치가 없습니다.
ready-check = 수락 대기
finding-a-server = 서버 배정 중
playing = 진행 중
disputed = 결과 분쟁
finished = 종료
aborted = 중단
corrected = 정정됨
result-void = 무효

## menu.rs

team-splitter = 내전 팀 나누기
language-name = 한국어
log-out = 로그아웃

## mod.rs

no-such-page = 없는 페이지입니다.

## overview.rs

latest-matches = 최근 매치
mean-wait = 평균 대기 시간
within-45-55 = 승률 45–55% 매치
waiting = 대기 중
wait-p90 = 대기 p90

## player.rs

no-such-player = ID가 정확히 일치하는 플레이어가 없습니다.
flags = 의심 기록
past-seasons = 지난 시즌
what-admins-did = 관리자 조치
ticket = 티켓
live-match = 진행 중인 매치
party = 파티
lobby = 로비
cooldown-until = 대기 제한 종료
position = 순위
won-lost = 승 – 패
suspension = 이용 정지
suspended = 이용 정지
suspended-until = 종료
suspended-indefinitely = 해제할 때까지
ladders-empty = 참가한 래더가 없습니다.
ticket-waiting = 대기 중
ticket-proposed = 수락 대기
ticket-matched = 매칭됨
ticket-cancelled = 취소됨
ticket-expired = 만료됨
peak = 최고 티어
top-share = 상위 { $share }
protection-left = 남은 강등 보호 { $losses }회
winning-streak = { $games }연승
losing-streak = { $games }연패

## queue.rs

queue-paused = 일시 중지
queue-draining = 접수 마감
queue-closed = 운영 시간 아님
queue-long-waits = 대기 지연
queue-open = 운영 중
obstacle-paused = 큐가 일시 중지되었습니다
obstacle-no-node = 이 큐를 실행하는 노드가 없습니다
cause = 원인
tickets = 티켓 비율
opens = 운영 시작
closes = 운영 종료
health-report = 매칭 상태 보고서
its-matches = 이 큐의 매치
its-experiment = 진행 중인 실험
what-holds-tickets-back = 매칭이 늦어지는 원인
obstacles-empty = 지연된 티켓이 없습니다.
regions = 지역
close-a-region = 지역 닫기
expired = 만료
region-closed = 닫힘
region-open-action = 열기
region-open = 열림
region-close-action = 닫기
cost = 비용
regions-empty = 사용 중인 지역이 없습니다.

## queue_forms.rs

state-open = 열기: 티켓을 받고 매칭합니다
state-paused = 일시 중지: 티켓은 받지만 매칭하지 않습니다
state-draining = 접수 마감: 대기 중인 티켓만 매칭하고 새로 받지 않습니다
apply = 적용
region-choice-closed = 닫힘
region-choice-open = 열림
new-state = 바꿀 상태
region-note = 닫힌 지역에는 어느 큐도 새 매치를 배정하지 않습니다. 이미 시작된 매치는 계속됩니다.
region-title = 지역 닫기·열기
region-missing = 지역을 입력하세요.

## reasons.rs

ended-withdrawn = 직접 취소했습니다
ended-barred = 지금은 대기할 수 없는 플레이어가 있습니다
ended-timed-out = 제한 시간 안에 매치를 찾지 못했습니다
ended-lapsed = 클라이언트의 응답이 끊겼습니다
ended-queue-removed = 큐가 없어졌습니다
ended-queue-closed = 큐의 운영 시간이 끝났습니다
ended-not-admitted = 바뀐 큐 규칙에 맞지 않습니다
ended-declined = 한 플레이어가 거절했습니다
ended-not-accepted = 제때 수락하지 않은 플레이어가 있습니다
ended-interrupted = 수락을 기다리는 동안 서비스가 중단되었습니다
ended-player-left = 한 플레이어가 나갔습니다
ended-no-server = 게임 서버를 배정하지 못했습니다
ended-no-result = 제한 시간 안에 결과가 보고되지 않았습니다
ended-unsettled = 결과 분쟁이 제때 해결되지 않았습니다
ended-party-changed = 파티 구성원이 바뀌었습니다
obstacle-too-few-players = 대기 인원이 부족합니다
obstacle-region-or-latency = 함께 쓸 수 있는 지역의 인원이 부족합니다
obstacle-attributes = 속성이 맞는 인원이 부족합니다
obstacle-separate-pools = 같은 풀의 인원이 부족합니다
obstacle-players-wishes = 서로의 희망 조건이 맞지 않습니다
obstacle-rating = 레이팅이 비슷한 인원이 부족합니다
obstacle-roles = 부족한 역할이 있습니다
obstacle-balance = 제한에 맞는 팀을 짤 수 없습니다
obstacle-quality = 더 좋은 매치를 기다리고 있습니다

## search.rs

players-id-or-name = 플레이어 ID 또는 이름
id = ID
search-prompt = ID나 이름의 일부를 입력하세요.
search-empty = 일치하는 ID나 이름이 없습니다.
search-indexing = 새 플레이어를 색인하는 중입니다. 그동안 이들은 전체 ID로만 찾을 수 있습니다.
search-more = 일치하는 플레이어가 더 있을 수 있습니다. 검색어를 더 입력하세요.

## tables.rs

next-page = 다음 페이지

## teams.rs

team-heading = { $number }팀
team-place = { $place }위
team-score = 점수 { $score }
team-win-chance = 예상 승률 { $chance }
team-expected-place = 예상 순위 { $place }
team-mean = 평균 { $rating }
role = 역할
matched-as = 매칭 레이팅
wait = 대기
stored = 저장된 상대
bot = 봇
seat-erased = 삭제됨
left = 탈주
joined-late = 도중 참가
seat-party-bonus = { $rating }, 파티 보정 { $bonus }
seat-party-size = { $size }인 파티
seat-party-pull = 최고 실력자 쪽으로 보정
autofilled = 자동 배정
off-role = 부 역할

## visit.rs

reason-missing = 사유를 입력하세요.
reason-too-long = 사유는 1,000자 이내여야 합니다.
