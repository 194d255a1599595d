// The page's own words, in English and then Korean. The server words the notes and the errors.

import { recall, remember } from "./storage.js";

const STRINGS = {
  title: ["Fair teams", "내전 팀 짜기"],
  otherLanguage: ["한국어", "English"],
  key: ["This server needs an API key", "이 서버는 API 키가 필요합니다"],
  wrongKey: ["The server does not know that key.", "서버에 등록되지 않은 키입니다."],
  weakKey: ["That key is not allowed to do this.", "이 키에는 그 권한이 없습니다."],
  useKey: ["Use this key", "이 키 사용"],
  offline: ["The server cannot be reached. Nothing is lost: try again.", "서버에 연결할 수 없습니다. 입력한 내용은 그대로 있으니 다시 시도해 주세요."],

  guide: ["How it works", "사용 방법"],
  guidePaste: [
    "Paste the players as you have them, with a tier or rating and any roles.",
    "명단을 그대로 붙여넣으세요. 티어나 점수, 포지션을 알아서 읽습니다.",
  ],
  guideSplit: [
    "Get the most even teams that the roles and your rules allow. Reroll or swap, then copy them to the chat.",
    "포지션과 조건에 맞는 가장 공평한 팀을 찾습니다. 다시 짜거나 두 명을 바꿔 본 뒤 채팅방에 복사하세요.",
  ],
  guideRecord: [
    "Record the winner. Your group's ratings learn from it, so the next teams are fairer still.",
    "이긴 팀을 기록하면 우리 모임의 점수가 조정되어 다음 판이 더 공평해집니다.",
  ],

  paste: ["Paste the players", "명단 붙여넣기"],
  pasteHint: [
    "Ana, Plat IV, jg\nBo 1520 mid/top\n\nOr a chat, a sign-up list or a spreadsheet",
    "민수 골드2 미드/탑\n감자 플4 정글\n\n카톡·디스코드 대화, 명단, 엑셀 표도 됩니다",
  ],
  read: ["Read", "명단 읽기"],
  open: ["Open file", "파일 열기"],
  example: ["Example", "예시"],
  exampleRoster: [
    "Ana, Plat IV, jg\nBlue Fox, Gold 2, mid/top\nComet, Diamond 1, top/jg\nJuno, Gold 3, support\n" +
      "Maple, Emerald 3, adc/mid\nNight Owl, Emerald 4, top\nOtter, Plat 1, mid\nPebble, unranked, fill\n" +
      "Wren, Gold 1, adc/support\nZed, Bronze 2, support/top",
    "민수 플4 정글\n감자 골드2 미드/탑\n호랑이 다이아1 탑/정글\n구름 골드3 서폿\n달빛토끼 에메3 원딜/미드\n" +
      "정글 차이 에메4 탑\n고구마 플1 미드\n바람 언랭 상관없음\n민트초코 골드1 원딜/서폿\n지우 브론즈2 서폿/탑",
  ],

  headCount: ["Players: {0}", "참가자 {0}명"],
  rulesHint: ["Tap to correct. ⋯ has duos and pins", "눌러서 수정, 듀오·고정은 ⋯"],
  rulesOf: ["Rules for {0}", "{0} 조건"],
  name: ["Name", "이름"],
  rating: ["Tier or MMR", "티어·점수"],
  roles: ["Roles", "포지션"],
  any: ["any", "상관없음"],
  unranked: ["unranked", "언랭"],
  role_ratings: ["Skill by role", "포지션별 티어"],
  role_ratingsHint: ["mid=Gold 1, top=Silver 2", "미드=골드1, 탑=실버2"],
  party: ["Together", "같은 팀"],
  partyHint: ["a shared label", "같은 글자끼리"],
  apart: ["Apart", "다른 팀"],
  apartHint: ["a shared label", "같은 글자끼리"],
  avoid: ["Avoids", "피할 사람"],
  avoidHint: ["names", "이름"],
  team: ["Pinned team", "고정 팀"],
  role: ["Pinned role", "고정 포지션"],
  roleHint: ["mid", "미드"],
  grade: ["Grade", "등급"],
  gradeHint: ["shared evenly", "팀마다 고르게"],
  reserve: ["Reserve", "예비"],
  remove: ["Remove", "삭제"],
  add: ["Add a player", "참가자 추가"],
  badLine: ["Line {0} is left out: {1}", "{0}번째 줄이 빠져 있습니다: {1}"],
  retry: ["Add it", "추가"],
  dismiss: ["Leave it out", "빼기"],
  fixRows: ["Correct the marked players first.", "표시된 참가자를 먼저 고쳐 주세요."],

  columns: ["What each column holds", "열마다 담긴 내용"],
  fixColumns: ["Say what the columns hold first.", "열에 무엇이 담겼는지 먼저 골라 주세요."],
  acceptColumns: ["These are right", "이대로 맞습니다"],
  notRead: ["Not read", "읽지 않음"],
  ratingIn: ["Skill as {0}", "{0} 실력"],
  likingFor: ["Liking for {0}", "{0} 선호도"],
  column_name: ["Name", "이름"],
  column_last_name: ["Last name", "성"],
  column_rating: ["Rating (more is better)", "점수 (높을수록 강함)"],
  column_tier: ["Tier", "티어"],
  column_division: ["Division", "티어의 단계"],
  column_points: ["LP", "LP"],
  column_ranking_from_1: ["Ranking (1 is best)", "순위 (1이 가장 강함)"],
  column_roles: ["Roles", "포지션"],
  column_more_roles: ["Other roles", "부 포지션"],
  column_refused_roles: ["Refused roles", "불가 포지션"],
  column_party: ["Together with", "같은 팀"],
  column_apart: ["Apart (a label)", "다른 팀 (표시)"],
  column_avoid: ["Avoids (names)", "피할 사람 (이름)"],
  column_team: ["Pinned team", "고정 팀"],
  column_pinned_role: ["Pinned role", "고정 포지션"],
  column_reserve: ["Reserve", "예비"],
  column_playing: ["Is playing", "참석 여부"],
  column_time: ["Time sent", "제출 시각"],

  teams: ["Teams", "팀 수"],
  game: ["Tiers of", "티어 기준"],
  seats: ["Roles of", "포지션 배정"],
  auto: ["Auto", "자동"],
  noRoles: ["No roles", "안 함"],
  lol: ["LoL", "롤"],
  overwatch: ["Overwatch", "오버워치"],
  valorant: ["Valorant", "발로란트"],
  dota: ["Dota 2", "도타 2"],
  football: ["Club sports", "동호회"],
  more: ["More options", "세부 설정"],
  benchRest: ["Keep teams the same size, with a rotating bench", "인원이 남으면 돌아가며 쉬기"],
  firstChoice: ["Favour first-choice roles", "주 포지션 우선"],
  evenLanes: ["Favour even lanes", "맞라인 실력도 비슷하게"],
  evenSpread: ["Favour a similar spread in each team", "팀 안의 실력 분포도 비슷하게"],
  stratify: ["Share out each tier evenly", "티어별 인원을 고르게"],
  teamSize: ["Players in a team", "팀 인원"],
  unrankedAs: ["Unranked counts as", "언랭 기준"],
  median: ["the median", "중앙값"],
  tolerance: ["Extra gap allowed for variety", "다양한 조합을 위한 허용 차이"],
  rounds: ["Rounds to plan", "미리 짤 판 수"],
  ownRoles: ["Your own roles", "포지션 직접 입력"],
  ownTiers: ["Your own tiers", "티어 직접 입력"],
  badTiers: ["Write your own tiers as S=2000, A=1700.", "직접 입력하는 티어는 S=2000, A=1700처럼 적어 주세요."],
  options: ["Options to offer", "보여 줄 조합 수"],
  column: ["Share out a column evenly", "고르게 나눌 열"],
  columnHint: ["its heading", "열 제목"],
  group: ["Your group's name", "모임 이름"],
  groupHint: ["optional", "선택 사항"],
  usesGroup: ["Use its ratings", "저장된 점수 사용"],
  groupPage: ["Ratings and games", "점수와 경기 기록"],
  split: ["Split into teams", "팀 나누기"],

  round: ["Round {0}", "{0}라운드"],
  option: ["Option {0}", "{0}안"],
  unread: ["Lines that could not be read are left out: {0}", "읽지 못한 {0}줄은 빠져 있습니다"],
  stale: ["These teams are from before your last edit.", "수정하기 전에 짠 팀입니다."],
  resplit: ["Split again", "다시 나누기"],
  teamLine: ["Team {0} (mean {1}, win chance {2})", "{0}팀 (평균 {1}, 승률 {2})"],
  swapHint: ["Tap two players to swap them", "두 명을 누르면 서로 바뀝니다"],
  teamNumber: ["Team {0}", "{0}팀"],
  mean: ["mean {0}", "평균 {0}"],
  winChance: ["wins {0}", "승률 {0}"],
  offRole: ["off-role", "부포"],
  bench: ["Bench", "대기"],
  gap: ["Gap", "평균 차이"],
  proven: ["proven the best", "최적 조합"],
  bound: ["at most {0} from the best", "최적과 최대 {0} 차이"],
  was: ["was {0} before the swap", "바꾸기 전 {0}"],
  laneGaps: ["Lane gaps", "라인별 차이"],
  snake: ["Captains' draft", "주장 뽑기라면"],
  snakeFigures: ["gap {0}, favourite {1}", "차이 {0}, 우세 팀 {1}"],
  copy: ["Copy", "복사"],
  copyAll: ["Copy all", "전체 복사"],
  copied: ["Copied", "복사됨"],
  reroll: ["Reroll", "다시 짜기"],
  next: ["Next round", "다음 판"],
  restart: ["Back to round 1", "1라운드부터"],
  chatText: ["Text and files", "텍스트와 파일"],
  csv: ["Save as CSV", "CSV로 저장"],
  json: ["Save as JSON", "JSON으로 저장"],

  whoWon: ["Who won?", "어느 팀이 이겼나요?"],
  recordHint: [
    "The ratings of “{0}” learn from it, and are used next time. The group is private to whoever has its link.",
    "결과는 “{0}”의 점수에 반영되어 다음 팀 짜기에 쓰입니다. 모임은 링크가 있는 사람만 볼 수 있습니다.",
  ],
  won: ["Team {0} won", "{0}팀 승리"],
  draw: ["Draw", "무승부"],
  undo: ["Undo", "기록 취소"],
  recorded: ["Recorded.", "기록했습니다."],

  unnamedGroup: ["My group", "내 모임"],
  groupGone: ["That group has been deleted, or its link is wrong.", "삭제된 모임이거나 잘못된 링크입니다."],
  linkHint: [
    "Only those who have this page's link can open the group. Keep a copy: it is also the way in from another device.",
    "이 페이지의 링크가 있어야 모임을 열 수 있습니다. 다른 기기에서도 필요하니 따로 보관해 두세요.",
  ],
  useGroup: ["Make teams", "팀 짜기"],
  copyLink: ["Copy link", "링크 복사"],
  ratings: ["Ratings", "점수"],
  groupRating: ["Rating", "점수"],
  outcomes: ["W-D-L", "승-무-패"],
  noGames: ["Nobody has a rating yet. Record a game's winner first.", "아직 점수가 없습니다. 이긴 팀을 먼저 기록해 주세요."],
  games: ["Games", "경기 기록"],
  win: ["Won", "승"],
  loss: ["Lost", "패"],
  newer: ["Newer", "최근 기록"],
  older: ["Older", "이전 기록"],
  reset: ["Reset", "초기화"],
  resetOf: ["Reset {0}", "{0} 초기화"],
  wasReset: ["{0} was reset.", "{0}의 점수를 초기화했습니다."],
  confirmReset: ["{0} will start again, from the tier that you next type.", "{0}의 점수를 지우고, 다음에 입력하는 티어에서 다시 시작합니다."],
  confirmUndo: ["This record is removed, and the ratings are worked out without it.", "이 기록을 지우고 점수를 다시 계산합니다."],
  deleteGroup: ["Delete the group", "모임 삭제"],
  confirmDelete: ["The group and all its games are deleted for good.", "모임과 모든 경기 기록을 지웁니다. 되돌릴 수 없습니다."],
};

let current = "en";

export function language() {
  return current;
}

/** Starts in the language of the address, of the last visit, or of the browser. */
export function startLanguage() {
  setLanguage(new URLSearchParams(location.search).get("lang") ?? recall("localStorage", "language") ?? navigator.language.slice(0, 2));
}

export function switchLanguage() {
  setLanguage(current === "ko" ? "en" : "ko");
  remember("localStorage", "language", current);
}

/** Rewords everything in the page that is marked with a string's key. */
function setLanguage(code) {
  current = code === "ko" ? "ko" : "en";
  document.documentElement.lang = current;
  document.title = `${say("title")} · evenmatch`;
  for (const node of document.querySelectorAll("[data-say]")) node.textContent = say(node.dataset.say);
  for (const node of document.querySelectorAll("[data-hint]")) node.placeholder = say(node.dataset.hint);
}

export function say(key, ...values) {
  return STRINGS[key][current === "ko" ? 1 : 0].replace(/\{(\d)\}/g, (_, place) => values[place]);
}
