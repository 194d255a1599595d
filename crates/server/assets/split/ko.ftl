### The splitter's pages. The server sends each message as a plain template, so none can select a plural.

## Every page

title = 내전 팀 짜기
other-language = English
key = 이 서버는 API 키가 필요합니다
wrong-key = 서버에 등록되지 않은 키입니다.
weak-key = 이 키에는 그 권한이 없습니다.
use-key = 이 키 사용
offline = 서버에 연결할 수 없습니다. 입력한 내용은 그대로 있으니 다시 시도해 주세요.

## The guide

guide = 사용 방법
guide-paste = 명단을 그대로 붙여넣으세요. 티어나 점수, 포지션을 알아서 읽습니다.
guide-split = 포지션과 조건에 맞는 가장 공평한 팀을 찾습니다. 다시 짜거나 두 명을 바꿔 본 뒤 채팅방에 복사하세요.
guide-record = 이긴 팀을 기록하면 우리 모임의 점수가 조정되어 다음 판이 더 공평해집니다.

## Pasting

paste = 명단 붙여넣기
paste-hint =
    민수 골드2 미드/탑
    감자 플4 정글

    카톡·디스코드 대화, 명단, 엑셀 표도 됩니다
read = 명단 읽기
open = 파일 열기
example = 예시
example-roster =
    민수 플4 정글
    감자 골드2 미드/탑
    호랑이 다이아1 탑/정글
    구름 골드3 서폿
    달빛토끼 에메3 원딜/미드
    정글 차이 에메4 탑
    고구마 플1 미드
    바람 언랭 상관없음
    민트초코 골드1 원딜/서폿
    지우 브론즈2 서폿/탑

## The players

head-count = 참가자 { $count }명
rules-hint = 눌러서 수정, 듀오·고정은 ⋯
rules-of = { $name } 조건
name = 이름
rating = 티어·점수
roles = 포지션
any = 상관없음
unranked = 언랭
role-ratings = 포지션별 티어
role-ratings-hint = 미드=골드1, 탑=실버2
party = 같은 팀
party-hint = 같은 글자끼리
apart = 다른 팀
apart-hint = 같은 글자끼리
avoid = 피할 사람
avoid-hint = 이름
team = 고정 팀
role = 고정 포지션
role-hint = 미드
grade = 등급
grade-hint = 팀마다 고르게
reserve = 예비
remove = 삭제
add = 참가자 추가
bad-line = { $line }번째 줄이 빠져 있습니다: { $cause }
retry = 추가
dismiss = 빼기
fix-rows = 표시된 참가자를 먼저 고쳐 주세요.

## The column picker

columns = 열마다 담긴 내용
fix-columns = 열에 무엇이 담겼는지 먼저 골라 주세요.
accept-columns = 이대로 맞습니다
not-read = 읽지 않음
rating-in = { $role } 실력
liking-for = { $role } 선호도
column-name = 이름
column-last-name = 성
column-rating = 점수 (높을수록 강함)
column-tier = 티어
column-division = 티어의 단계
column-points = LP
column-ranking-from-1 = 순위 (1이 가장 강함)
column-roles = 포지션
column-more-roles = 부 포지션
column-refused-roles = 불가 포지션
column-party = 같은 팀
column-apart = 다른 팀 (표시)
column-avoid = 피할 사람 (이름)
column-team = 고정 팀
column-pinned-role = 고정 포지션
column-reserve = 예비
column-playing = 참석 여부
column-time = 제출 시각

## Options

teams = 팀 수
game = 티어 기준
seats = 포지션 배정
auto = 자동
no-roles = 안 함
lol = 롤
overwatch = 오버워치
valorant = 발로란트
dota = 도타 2
football = 동호회
more = 세부 설정
bench-rest = 인원이 남으면 돌아가며 쉬기
first-choice = 주 포지션 우선
even-lanes = 맞라인 실력도 비슷하게
even-spread = 팀 안의 실력 분포도 비슷하게
stratify = 티어별 인원을 고르게
team-size = 팀 인원
unranked-as = 언랭 기준
median = 중앙값
tolerance = 다양한 조합을 위한 허용 차이
rounds = 미리 짤 판 수
own-roles = 포지션 직접 입력
own-tiers = 티어 직접 입력
bad-tiers = 직접 입력하는 티어는 S=2000, A=1700처럼 적어 주세요.
options = 보여 줄 조합 수
column = 고르게 나눌 열
column-hint = 열 제목
group = 모임 이름
group-hint = 선택 사항
uses-group = 저장된 점수 사용
group-page = 점수와 경기 기록
split = 팀 나누기

## The teams

round = { $number }라운드
option = { $number }안
unread = 읽지 못한 { $count }줄은 빠져 있습니다
stale = 수정하기 전에 짠 팀입니다.
resplit = 다시 나누기
team-line = { $number }팀 (평균 { $mean }, 승률 { $chance })
swap-hint = 두 명을 누르면 서로 바뀝니다
team-number = { $number }팀
mean = 평균 { $mean }
win-chance = 승률 { $chance }
off-role = 부포
bench = 대기
gap = 평균 차이
proven = 최적 조합
bound = 최적과 최대 { $gap } 차이
was = 바꾸기 전 { $gap }
lane-gaps = 라인별 차이
snake = 주장 뽑기라면
snake-figures = 차이 { $gap }, 우세 팀 { $chance }
copy = 복사
copy-all = 전체 복사
copied = 복사됨
reroll = 다시 짜기
next = 다음 판
restart = 1라운드부터
chat-text = 텍스트와 파일
csv = CSV로 저장
json = JSON으로 저장

## Recording a result

who-won = 어느 팀이 이겼나요?
record-hint = 결과는 “{ $group }”의 점수에 반영되어 다음 팀 짜기에 쓰입니다. 모임은 링크가 있는 사람만 볼 수 있습니다.
won = { $number }팀 승리
draw = 무승부
undo = 기록 취소
recorded = 기록했습니다.

## A group's page

unnamed-group = 내 모임
group-gone = 삭제된 모임이거나 잘못된 링크입니다.
link-hint = 이 페이지의 링크가 있어야 모임을 열 수 있습니다. 다른 기기에서도 필요하니 따로 보관해 두세요.
use-group = 팀 짜기
copy-link = 링크 복사
ratings = 점수
group-rating = 점수
outcomes = 승-무-패
no-games = 아직 점수가 없습니다. 이긴 팀을 먼저 기록해 주세요.
games = 경기 기록
win = 승
loss = 패
newer = 최근 기록
older = 이전 기록
reset = 초기화
reset-of = { $name } 초기화
was-reset = { $name }의 점수를 초기화했습니다.
confirm-reset = { $name }의 점수를 지우고, 다음에 입력하는 티어에서 다시 시작합니다.
confirm-undo = 이 기록을 지우고 점수를 다시 계산합니다.
delete-group = 모임 삭제
confirm-delete = 모임과 모든 경기 기록을 지웁니다. 되돌릴 수 없습니다.
