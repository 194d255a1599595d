## Shared

change = 변화
tickets-refused = 거부된 티켓

## page/mod.rs

simulation = 시뮬레이션
by-true-skill = 실제 실력 기준
rating-points = 레이팅 점수
true-team-gap = 실제 팀 격차
truly-lopsided = 실제로 기운 매치
of-matches = 전체 매치 중
rating-error = 레이팅 오차
left-after-bad-run = 기운 매치 후 이탈
left-in-all = 전체 { $accounts }명 중 { $left }명 이탈
failed-ready-checks = 수락 확인 실패
cooldown-count = 대기 제한 { $count }회
leavers = 탈주
backfilled-count = 충원 { $count }명
players-turned-away = 거부되어 떠난 플레이어
split-up-count = 파티를 나눈 플레이어 { $count }명
comparison = 설정 비교
confidence-interval = 95% 신뢰 구간
comparison-note = 모집단 { $runs }개를 두 설정으로 각각 실행한 평균입니다. 차트는 첫 번째 모집단입니다.
wait-by-band = 레이팅 구간별 대기 p90
quality-by-band = 레이팅 구간별 품질 p10
wait-p90-by-hour = 시간대별 대기 p90 (UTC)

## page/notes.rs

population-summary = 가상 플레이어 { $players }명 · { $days }일 · 시드 { $seed }
what-was-assumed = 가정
region-note = 가장 가까운 지역이 { $region }인 플레이어만 집계합니다.

## page/replay.rs

replay = 리플레이
replay-comparison = 리플레이 비교

## page/sweep.rs

sweep-goal = 목표(대기 p90 { $wait }, 품질 p10 { $quality }, 매칭 실패 { $unmatched } 이하)
sweep-players-needed = { $queue } 큐가 { $goal }를 달성하려면 플레이어가 { $low }~{ $high }명(시간당 평균 { $fewest }~{ $most }명 대기) 필요합니다.
sweep-goal-missed = 플레이어 { $players }명으로도 { $queue } 큐는 { $goal }를 달성하지 못합니다. 제한과 역할을 확인하세요.
sweep = 설정 탐색
what-waiting-buys = 대기 시간과 품질
by-number-of-players = 플레이어 수별
quality-against-mean-wait = 평균 대기 시간 대비 품질
wait-by-players = 플레이어 수별 대기 시간
mean = 평균
quality-by-players = 플레이어 수별 품질
column-players = 플레이어
column-setting = 설정
column-mean-wait = 평균 대기
column-wait-p90 = 대기 p90
column-quality-p50 = 품질 p50
column-quality-p10 = 품질 p10
column-unmatched = 매칭 실패
column-targets = 목표
met = 달성
missed = 미달

## figure.rs

figure-matches = 매치 수
figure-wait-p50 = 대기 p50
figure-wait-p90 = 대기 p90
figure-unmatched-share = 매칭 실패
figure-spread-mean = 평균 레이팅 범위
figure-quality-p50 = 품질 p50
figure-quality-p10 = 품질 p10
figure-even-share = 승률 45–55% 매치
figure-expected-even-share = 실제 대등 예상
figure-true-team-gap = 실제 팀 격차
figure-true-lopsided-share = 실제로 기운 매치
figure-rating-error = 레이팅 오차
figure-left-after-bad-run = 기운 매치 후 이탈
figure-failed-ready-checks = 수락 확인 실패
figure-left-on-cooldown = 대기 제한으로 중단
figure-refused = 거부된 티켓
figure-players-split = 파티를 나눈 플레이어
figure-players-turned-away = 거부되어 떠난 플레이어

## compare.rs

better = 개선
worse = 악화
unclear = 불확실
same = 동일
interval = { $low } ~ { $high }
