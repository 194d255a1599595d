## Shared

mean-rating = 평균 레이팅

## alerts/config.rs

must-be-between = { $low }보다 크고 { $high }보다 작아야 합니다
must-be-at-least = { $least } 이상이어야 합니다
must-be-from = { $least } 이상 { $most } 이하여야 합니다
must-not-be-zero = 0s보다 길어야 합니다
the-default-is = 기본값은 { $default }입니다

## alerts/text.rs

alert-band-win-rate = { $place } 큐에서 레이팅 { $subject } 구간의 승률이 { $value }입니다(예측 { $expected }).
alert-wait = { $place } 큐에서 열 명 중 한 명이 { $value } 이상 기다립니다(기준 { $threshold }).
alert-top-tiers = { $place } 래더에서 { $subject } 이상 티어의 비율이 { $value }입니다(목표 { $expected }).
alert-placement = { $place } 래더에서 배치 후 10경기를 대부분 지는 플레이어가 { $value }입니다(우연으로는 { $expected }).
cause-thin-band = 레이팅이 예측한 결과이므로 레이팅 문제는 아닙니다. 이 구간의 풀이 얕아 더 약한 상대와 매칭되고 있습니다.
cause-underrated-band = 이 구간 플레이어의 실력이 레이팅보다 높습니다. 레이팅이 너무 느리게 움직이거나 부계정이 지나가고 있습니다.
cause-wait = 플레이어 수에 비해 제한이 너무 엄격하거나 특정 역할·지역이 부족합니다. 제한을 더 빨리 넓히거나 봇으로 채우세요.
cause-top-tiers = 레이팅 인플레이션이 생겼거나 티어 기준이 너무 낮습니다. 시즌 중에 티어 기준을 다시 계산하거나, 휴면 강등을 넣거나, 시즌 초기화를 강화하세요.
cause-placement = 배치가 신규 플레이어를 실력보다 높게 평가합니다. 시작 레이팅을 낮추거나, 변동 폭을 키우거나, 배치 경기 수를 늘리세요.

## view/chart.rs

no-data-yet = 아직 데이터가 없습니다

## view/charts.rs

wait-over-time = 대기 시간 추이
match-quality-over-time = 매치 품질 추이
wait-by-rating-band = 레이팅 구간별 대기 시간
wait-by-hour = 시간대별 대기 시간 (UTC)
win-rate-by-band = 레이팅 구간별 승률
wait-by-region = 지역별 대기 시간
wait-by-role = 역할별 대기 시간
activity = 매치 수 추이
series-matches = 매치
expired = 만료
cancelled = 취소
actual = 실제
predicted = 예측
whiskers-note = 세로선은 95% 신뢰 구간입니다.
solo = 솔로
party-of = { $size }인
win-rate-by-party = 파티 규모별 승률
against-solos = 솔로 팀 상대
prediction-against-result = 예측 승률과 실제 승률
calibration-note = 레이팅이 정확하면 점이 선 위에 놓입니다.
pool-depth-by-band = 레이팅 구간별 풀 깊이
players-within-200 = ±200 이내 플레이어
pool-depth-note = 같은 시간대와 지역에서 큐를 돌린 인원입니다. 100명 미만은 부족, 1,000명 초과는 충분합니다.
pool-depth-by-region = 지역별 풀 깊이
tier-shares = 티어 분포
target = 목표
mean = 평균
wins-after-placement = 배치 후 10경기 승수
series-players = 플레이어
placement-note = 승률 { $bar } 미만이 { $share }이며, 우연만으로는 { $chance }입니다.

## view/sentences.rs

period-from-until = 기간: { $from } ~ { $until } UTC.
period-from = 기간: { $from } UTC부터.
period-until = 기간: { $until } UTC까지.
period-no-data = 데이터 없음: 이 기간에는 티켓도 매치도 없습니다.
limit-too-tight = 이 큐의 레이팅 표준편차는 { $spread }이므로 레이팅 범위 제한 { $limit }에서는 최상위와 최하위 플레이어가 만날 상대가 거의 없습니다. { $key } 값을 { $least }~{ $most } 사이로 설정하세요.
limit-too-loose = 이 큐의 레이팅 표준편차는 { $spread }이므로 레이팅 범위 제한 { $limit }에서는 거의 어떤 매치도 막지 못합니다. { $key } 값을 { $least }~{ $most } 사이로 설정하세요.
still-waiting = 아직 대기 중인 티켓은 { $tickets }개이며, 최장 대기 시간은 { $longest }입니다.

## view/sections.rs

queue = 큐
ladder = 래더
health-report = 매칭 상태 보고서
no-alerts = 알림이 없습니다.
severity-warning = 경고
severity-notice = 참고
look-at = 확인할 설정
by-rating-band = 레이팅 구간별
by-region = 지역별
by-role = 역할별
by-hour = 시간대별 (UTC)
by-period = 기간별
drift = 변동 { $change }
week-number = { $week }주 차
results-rated = 반영된 결과
win-rate-after-placement = 배치 후 승률
placed-players = { $finished }명
pool-thin = 부족: 봇이나 비동기 매칭 권장
pool-enough = 보통
pool-ample = 충분
matches = 매치
player-count = 플레이어 { $players }명
median-wait = 대기 시간 중앙값
median-quality = 품질 중앙값
within-45-55 = 승률 45–55% 매치
lopsided-detail = 70% 초과 { $lopsided }, 3연속 경험 { $unlucky }명
truly-even = 실제로 대등할 것으로 예상
truly-lopsided-detail = 레이팅 오차를 감안하면 기운 매치 { $truly_lopsided }
tickets-still-waiting = 대기 중인 티켓
longest-wait-detail = 최장 { $longest }
never-matched = 매칭 실패
unmatched-detail = 만료 { $expired } · 취소 { $cancelled }
pool-depth = 풀 깊이
column-matches = 매치
column-wait-p50 = 대기 p50
column-wait-p90 = p90
column-wait-p99 = p99
column-longest = 최장
column-expired = 만료
column-cancelled = 취소
column-quality-p50 = 품질 p50
column-quality-p10 = p10
column-even = 45–55%
column-lopsided = >70%
column-truly-even = 실제 대등
column-spread = 레이팅 범위
column-won = 승률
column-predicted = 예측
column-after-placement = 배치 후
column-in-a-party = 파티

## view/unit.rs

seconds = { $seconds }초
