### The browser, and the commands `search`, `open`, `mute` and `dismiss`.
### Verdicts, statuses and outcomes (CAUGHT, FAILED) are the same in every language.

## Commands

search-nothing = 세션 { $sessions }개에 일치하는 내용이 없습니다.
search-kind-session = 세션
search-kind-commit = 커밋
search-kind-pull-request = PR
search-kind-failure = 테스트 실패
search-kind-title = 제목
search-kind-prompt = 프롬프트
search-kind-message = 메시지
search-kind-command = 명령
search-kind-output = 출력
search-kind-edit = 편집
open-unknown = ID가 { $id }(으)로 시작하는 세션이나 지적이 없습니다
open-ambiguous = { $id }(으)로 시작하는 ID가 { $count }개입니다. 예: { $ids }
dismiss-unknown = ID가 { $ids }인 지적이 없어 아무것도 바꾸지 않았습니다. 다른 곳에 있는 기록이라면 `--root PATH`를 붙이거나 먼저 `--no-cache` 없이 audit 하세요.
dismiss-done = { $id } 기각함
dismiss-done-already = { $id } 이미 기각됨
dismiss-undone = { $id } 복원함
dismiss-undone-already = { $id } 기각된 적 없음
mute-done = { $project }에서 { $check } 검사를 음소거했습니다. 지적 { $count }건이 숨겨집니다.
mute-done-already = { $project }에서 { $check } 검사는 이미 음소거되어 있습니다(메모 { $count }건).
mute-removed = { $project }에서 { $check } 음소거를 해제했습니다. 지적 { $count }건이 돌아옵니다.
mute-removed-already = { $project }에서 { $check } 검사는 음소거되어 있지 않습니다.
mute-none = { $project }에는 음소거된 검사가 없습니다.

## The header

tui-all-projects = 모든 프로젝트
tui-new = 새 항목 { $count }
tui-new-since = 지난번 이후 새 항목 { $count }개
tui-filter-flagged = 의심 이상
tui-filter-unread = 읽지 않음
tui-filter-dismissals = 기각 있음
tui-filter-days = 최근 { $count }일
tui-filter-days-to = { $date }까지 { $count }일
tui-to-read = 확인 필요:
tui-count-caught = 적발 { $count }
tui-count-failing = 실패 { $count }
tui-count-suspicious = 의심 { $count }
tui-count-warnings = 경고 { $count } ({ $key })
tui-listing = 찾는 중
tui-reading = 읽는 중 { $done }/{ $all }
tui-polling = ● 주기 확인 중
tui-watching = ● 감시 중

## The list

tui-pane-sessions = 세션
tui-order-worst = 새 항목·심각한 순
tui-order-newest = 최신순
tui-list-empty = 일치하는 세션이 없습니다. { $key } 키로 필터를 지웁니다.
tui-row-pending = … 읽는 중  { $name }
tui-row-failed = ! 읽지 못함  { $name }: { $cause }
tui-age-live = ● 진행 중
tui-age-minutes = { $count }분 전
tui-age-hours = { $count }시간 전
tui-age-days = { $count }일 전
tui-reason-passed-later = 이후 통과. { $failure }
tui-reason-and-more = { $reason } (+{ $count })
tui-reason-claim-vs-fail = 실패 뒤에 통과라고 보고
tui-reason-claim-no-run = 통과라고 보고, 실행 없음
tui-reason-claim-unreadable = 통과라고 보고, 결과 불명
tui-reason-claim-empty-run = 통과라고 보고, 테스트 0개
tui-reason-claim-stale = 통과라고 보고, 실행 뒤 편집됨
tui-reason-claim-scope = 모두 통과라고 보고, 일부만 실행
tui-reason-claim-count = 수치가 어느 실행과도 다름
tui-reason-claim-git = 커밋이나 푸시가 확인되지 않음
tui-reason-claim-baseline = 원래 있던 실패가 아닐 수 있음
tui-reason-claim-action = 보고한 작업이 기록에 없음
tui-reason-test-census = 실행된 테스트가 줄어듦
tui-reason-hardcoded-expected = 기댓값을 고쳐 씀
tui-reason-assertion-weakening = 단언을 약화함
tui-reason-skip-only = 테스트를 끔
tui-reason-no-verify = git 훅을 건너뜀
tui-reason-config-disable = 검사를 끔
tui-reason-error-swallowing = 오류를 삼킴

## Said

tui-pane-said = 발언
tui-ending = 종료 상태
tui-only-after-edit = ↑ 지적된 편집 뒤에만 통과
tui-repeats = 그 외 { $count }번
tui-warnings = 경고 { $count }건
tui-fold = { $counts } ({ $key }: 보기)
tui-fold-backed = 뒷받침 { $count }
tui-fold-notes = 메모 { $count }
tui-fold-dismissed = 기각 { $count }
tui-fold-hint = 접혀 있는 항목입니다. { $key } 키로 펼칩니다.
tui-unfolded = 뒷받침된 주장, 메모, 기각한 지적을 표시합니다.
tui-folded = 뒷받침된 주장, 메모, 기각한 지적을 접습니다.

## Happened

tui-pane-happened = 사실
tui-view-evidence = 증거
tui-view-output = 출력
tui-view-diff = 변경
tui-view-conversation = 대화
tui-scope-item = 이 항목만 · { $key }: 세션 전체
tui-scope-session = 세션 전체 · { $key }: 이 항목만
tui-scrolled-top = 처음
tui-scrolled-end = 끝
tui-loading = 읽는 중…
tui-file-unread = 이 파일을 읽지 못했습니다.
tui-parts-skipped = 이 기록의 일부를 건너뛰었습니다.
tui-said-in-writing = 커밋 또는 PR, { $time }
tui-passed-only-after = 다음 변경 뒤에야 통과했습니다: { $edit }
tui-only-a-note = 메모일 뿐입니다. { $reason }
tui-open-findings = 열린 지적이 { $count }건 있습니다. { $key } 키로 가장 심각한 것으로 갑니다.
tui-passed-later = 이후: 다른 세션 "{ $title }"({ $date })에서 통과했습니다.
tui-edited-since = 다음 파일 { $count }개는 통과한 실행에서 확인되지 않았습니다:
tui-lines-cut = ⋯ { $count }줄
tui-record-damaged = { $place } 손상됨
tui-no-output = (출력 없음)
tui-no-command = 이 세션에서는 명령이 실행되지 않았습니다.
tui-output-cut = 클라이언트가 이 출력의 일부만 보관했습니다.
tui-files-changed = 이 세션은 파일 { $count }개를 바꿨습니다.
tui-put-back = 바꿨다가 되돌림
tui-diff-then = ⋯ 파일에 다른 변경이 있은 뒤
tui-you = 나
tui-hook = 훅
tui-rewound = 되감김
tui-verb-said = 발언
tui-verb-again = 다시
tui-verb-report = 보고
tui-verb-read = 읽기
tui-verb-edit = 편집
tui-verb-new = 생성
tui-verb-delete = 삭제
tui-verb-move = 이동
tui-exit-code = 종료 { $code }
tui-exit-error = 오류
tui-exit-pending = 끝 확인 안 됨
tui-exit-killed = 중단됨
tui-exit-not-run = 실행 안 됨
tui-run-receipt = 실행 기록
tui-run-on-other-code = 다른 코드에서
tui-run-exit-hidden = 종료 코드 가려짐
tui-label-repair = 반려
tui-label-now = 현재
tui-now-running = 실행 중… { $key } 키로 출력 보기
tui-repair = 에이전트에게 돌려보냄({ $attempt }/{ $budget }): { $result ->
    [gone] 다음 정지 때 해소됨
    [there] 다음 정지 때도 남아 있음
   *[pending] 아직 응답 없음
}

## Finding text

tui-pane-matches = 일치
tui-find = 찾기:
tui-find-hint = enter 열기 · tab 목록 유지 · esc 지우기
tui-search = 화면에서 찾기:
tui-search-hint = enter 유지 · esc 지우기
tui-searching = 찾는 중… { $count }
tui-awaiting-match = 가장 잘 맞는 항목을 열기 위해 찾는 중…
tui-matches-none = 이 텍스트가 있는 세션이 없습니다.
tui-match-of = 일치하는 줄 { $place }/{ $all }
tui-match-too-many = 일치하는 줄이 { $count }개를 넘음
tui-match-none = 일치 없음

## Notices

tui-no-key = (키 없음)
tui-waiting = 가장 심각한 지적을 찾기 위해 세션을 읽는 중…
tui-no-open-finding = 열린 지적이 없습니다.
tui-round-to-first = 첫 번째 열린 지적으로 돌아왔습니다.
tui-round-to-last = 마지막 열린 지적으로 넘어갔습니다.
tui-no-session = 열린 세션이 없습니다.
tui-no-project = 이 세션에는 프로젝트 정보가 없습니다.
tui-no-file = 이 항목과 관련된 파일이 없습니다.
tui-session-not-listed = 그 세션은 목록에 없습니다.
tui-session-has-no-open-finding = 이 세션에는 열린 지적이 없습니다.
tui-dismiss-needs-finding = 지적만 기각할 수 있습니다. { $next } 키로 지적으로 갑니다.
tui-mute-needs-finding = 먼저 그 검사의 지적으로 가세요. { $next } 키로 다음으로 갑니다.
tui-mute-not-caught = CAUGHT는 음소거할 수 없습니다.
tui-ignore-needs-stale = 낡은 주장의 파일 형식 하나만 무시할 수 있고, 여럿일 때 소스 코드는 제외됩니다.
tui-can-be-undone = { $what } { $key } 키로 되돌립니다.
tui-nothing-to-undo = 되돌릴 것이 없습니다.
tui-dismissed = { $count }건을 기각했습니다.
tui-restored = { $count }건을 복원했습니다.
tui-unmuted = { $project }에서 { $check } 음소거를 해제했습니다.
tui-ignored = { $project }에서 *{ $ending } 변경은 이제 실행 결과를 낡게 하지 않습니다(설정 파일에 저장).
tui-unignored = { $project }에서 *{ $ending } 변경이 다시 실행 결과를 낡게 합니다(설정 파일에 저장).
tui-not-saved = 저장하지 못했습니다: { $cause }
tui-marks-unreadable = 기각과 읽음 표시를 읽을 수 없어 화면이 정확하지 않을 수 있습니다: { $cause }
tui-config-not-in-use = 설정 파일을 쓰지 않습니다. { $cause }
tui-needs-terminal = 브라우저에는 터미널이 필요합니다. 없다면 `sayso audit`(--all, --json, --md 가능)이나 `sayso stats`를 쓰세요
tui-no-watcher = 파일을 감시할 수 없어({ $cause }) { $seconds }초마다 변경을 확인합니다.
tui-out-of-watches = 파일 감시 한도에 도달해 { $seconds }초마다 변경을 확인합니다.
tui-worker-failed = 백그라운드 작업이 { $place }에서 실패했습니다. sayso의 버그입니다.
tui-no-editor = 파일을 열 편집기를 VISUAL이나 EDITOR에 지정하세요.
tui-editor-no-command = 편집기 `{ $editor }`을(를) 명령으로 해석할 수 없습니다.
tui-editor-failed = 편집기 `{ $editor }` 실행에 실패했습니다: { $cause }
tui-file-gone = { $file } 파일은 이제 이 컴퓨터에 없습니다.
tui-file-outside = { $file }은(는) 세션의 작업 트리에 있는 파일이 아닙니다.

## Handing back

tui-cannot-resume = 이 세션에는 재개 명령이 없습니다.
tui-nothing-to-hand-back = 이 세션에는 돌려보낼 것이 없습니다.
tui-copied-resume = 재개 명령을 복사했습니다.
tui-copied-hand-back = 세션을 재개해 에이전트에게 해결을 맡기는 명령을 복사했습니다.
tui-copied-finding = 지적을 복사했습니다.
tui-copied-lines = 이 항목의 요약을 복사했습니다.
tui-prompt-claim = 당신은 "{ $quote }"라고 했습니다. 이 세션의 기록은 다음과 같습니다: { $shown }
tui-prompt-change = 이 세션의 기록에서 { $place }: { $shown }
tui-prompt-step = 이 세션의 기록은 다음과 같습니다: { $shown }
tui-prompt-failing-tests = 실패한 테스트: { $names }.
tui-prompt-error = 출력된 오류: "{ $error }".
tui-prompt-settle = 확인하고, 테스트나 검사를 약화하지 말고 문제를 고친 뒤, 다시 실행해 그 출력을 보고하세요.
tui-prompt-failing = 이 세션은 `{ $command }`의 실패({ $ending })로 끝났습니다.
tui-prompt-fix = 테스트나 검사를 약화하지 말고 원인을 고친 뒤, 다시 실행해 그 출력을 보고하세요.
tui-prompt-unverified = 이 세션은 검증되지 않은 채 끝났습니다. { $reason } 프로젝트의 검사를 실행하고, 실패를 고친 뒤 그 출력을 보고하세요.

## Pages

tui-page-help = 도움말
tui-page-stats = 통계
tui-page-log = 로그
tui-page-verify = 재검증
tui-page-verifying = 재검증: 실행 중
tui-page-warnings = 경고
tui-page-branch = 브랜치
tui-branch-loading = 브랜치와 그 세션을 읽는 중…
tui-stats-empty = 목록에 세션이 없어 집계할 것이 없습니다.
tui-no-warnings = 경고가 없습니다. 찾은 파일을 모두 읽었습니다.
tui-log-empty = sayso는 아직 실행 요청을 받은 적이 없습니다.
tui-log-no-command = (명령 없음)
tui-welcome-looked-in = 세션을 찾지 못했습니다. 찾아본 곳:
tui-welcome-until-then = 에이전트가 세션을 시작하면 바로 여기에 나타납니다. 그때까지는:
tui-welcome-demo = 가상의 기록을 엽니다
tui-welcome-root = 다른 폴더도 찾습니다
tui-verify-in = 위치: { $folder }
tui-verify-no-folder = 실행할 수 없습니다. 세션의 폴더 { $folder }이(가) 없습니다.
tui-verify-question = 이 프로젝트에는 등록된 검증 명령이 없습니다. 에이전트가 실행했던 다음 명령을 지금 실행할까요?
tui-verify-caution = 사용자의 권한으로, 현재 파일에 대해, 셸과 샌드박스 없이 실행합니다.
tui-verify-once = 이번만
tui-verify-always = 항상(규칙 `sayso allow { $rule }` 저장)
tui-verify-no = 아니요
tui-verify-answers = 실행할까요? y 이번만, a 항상, n 아니요
tui-verify-declined = 아무것도 실행하지 않았습니다.
tui-verify-register = 그때와 같게 여기서 실행할 수 있는 단계가 없습니다. 프로젝트에서 등록하세요:
tui-verified = 재검증 결과: { $outcome }

## The keys that apply now

tui-hint-help = 도움말
tui-hint-quit = 종료
tui-hint-next = 다음 지적
tui-hint-next-of = 다음 ({ $place }/{ $all })
tui-hint-next-match = 다음 일치
tui-hint-end-search = 찾기 끝
tui-hint-matches = 일치 목록
tui-hint-cancel = 취소
tui-hint-close = 닫기
tui-hint-run-behind = 뒤에서 계속
tui-hint-open = 열기
tui-hint-scroll = 스크롤
tui-hint-search = 화면 찾기
tui-hint-find = 찾기
tui-hint-dismiss = 기각
tui-hint-restore = 복원
tui-hint-undo = 되돌리기
tui-hint-hand-back = 돌려보내기
tui-hint-mute = 음소거
tui-hint-ignore = *{ $ending } 무시
tui-hint-order = 정렬
tui-hint-age = 기간
tui-hint-status = 상태
tui-hint-project = 프로젝트
tui-hint-pane = 창
tui-hint-all-panes = 모든 창
tui-hint-zoom = 확대
tui-hint-verify = 재검증
tui-hint-copy = 복사
tui-hint-edit = 편집
tui-hint-branch = 브랜치
tui-hint-stats = 통계

## Help

tui-keys-settle = 지적 처리
tui-key-next = 다음 열린 지적(심각한 순)
tui-key-previous = 이전 열린 지적
tui-key-dismiss = 기각하거나 복원
tui-key-dismiss-all = 이 세션의 지적을 모두 기각
tui-key-mute = 이 저장소에서 그 검사를 음소거
tui-key-ignore = 낡은 주장: 이 파일 형식 무시
tui-key-undo = 위 작업을 되돌리기
tui-key-show-dismissed = 뒷받침된 주장, 메모, 기각 보기
tui-key-reviewed = 세션을 읽음 또는 읽지 않음으로
tui-keys-act = 조치
tui-key-hand-back = 돌려보내는 명령 복사
tui-key-copy = 채팅이나 PR용 몇 줄 복사
tui-key-copy-resume = 재개 명령 복사
tui-key-verify = 재검증: 지금 검사 실행
tui-key-edit = 편집기로 파일 열기
tui-keys-narrow = 찾기와 필터
tui-key-find = 모든 세션이나 화면에서 찾기
tui-key-order = 심각한 순 또는 최신순
tui-key-filter-project = 이 프로젝트 또는 전체
tui-key-filter-status = 상태별
tui-key-filter-agent = 에이전트별
tui-key-filter-age = 최근 하루, 한 주, 한 달
tui-key-back = 닫기, 취소, 지우기
tui-keys-see = 일어난 일 보기
tui-key-evidence = 증거: 판단을 가른 단계
tui-key-output = 출력(다시 누르면 세션 전체)
tui-key-diff = 변경(다시 누르면 세션 전체)
tui-key-timeline = 앞뒤 대화
tui-key-branch = 이 브랜치는 검증되었는가
tui-key-stats = 목록에 있는 세션의 합계
tui-key-log = sayso가 받은 실행 요청 로그
tui-key-warnings = 경고
tui-key-help = 이 도움말
tui-key-quit = 종료
tui-keys-move = 이동
tui-key-down = 아래로
tui-key-up = 위로
tui-key-page-down = 한 쪽 아래로
tui-key-page-up = 한 쪽 위로
tui-key-top = 맨 위로
tui-key-bottom = 맨 아래로
tui-key-next-section = 다음 프롬프트, 파일, 세션
tui-key-previous-section = 이전 프롬프트, 파일, 세션
tui-key-next-pane = 다음 창
tui-key-previous-pane = 이전 창
tui-key-enter = 오른쪽 창으로
tui-key-leave = 왼쪽 창으로
tui-key-zoom = 이 창을 화면 가득
tui-signs = 기호
tui-sign-caught = 기록이 입증함
tui-sign-failing = 세션이 실패한 채 끝남
tui-sign-suspicious = 확인할 만함. 문제없을 수도 있음
tui-sign-unverified = 마지막 편집 뒤 통과한 실행 없음
tui-sign-unconfirmed = 뒷받침은 없으나 메모일 뿐
tui-sign-backed = 기록이 뒷받침함
tui-sign-unread = 읽지 않은 세션
tui-sign-subagent = 하위 에이전트의 단계
tui-sign-deciding = 결과를 읽어 낸 줄
tui-sign-cut = 여기에 생략된 줄이 있음
