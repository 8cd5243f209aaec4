### 텍스트와 Markdown 형식의 `sayso audit`, 그리고 `sayso stats`.

report-no-sessions = 세션을 찾지 못해 아무것도 판정하지 않았습니다. 찾아본 폴더는 `sayso doctor` 명령으로 볼 수 있습니다.
report-none-read = 읽을 수 있는 세션이 없어 아무것도 판정하지 않았습니다. 이유는 경고에 나와 있습니다.
report-how-it-ended = 끝난 상태
report-counts = 실행 { $runs }건, 뒷받침된 주장 { $backed }건, 열린 지적 { $open }건{ $notes ->
    [0] { "" }
   *[other] , 메모 { $notes }건
}{ $dismissed ->
    [0] { "" }
   *[other] , 기각 { $dismissed }건
}
report-total = 세션 { $count }개: { $statuses }
report-hint = 검사 설명은 `sayso explain CHECK`, 오탐 기각은 `sayso dismiss ID` 입니다.
report-warning = 경고: { $warning }
report-not-read = 읽지 못함: { $warning }
report-open = 보기: `sayso open { $id }`
report-said = 발언 "{ $text }"
report-asked = 요청 "{ $text }"
report-was-told = 보고 "{ $text }"
report-edit = 편집 { $file }
report-said-again = { $time } 에 다시 말함: { $text }
report-done-again = { $time } 에 다시 했습니다.
report-only-after = `{ $check }` 편집 뒤에야 통과
report-backed-claims = 뒷받침된 주장 { $count }건
report-in-file = ({ $file })

evidence-damaged = { $place } 위치의 레코드가 손상되었거나 없습니다
evidence-deleted = 삭제됨
evidence-moved = { $to } 위치로 옮김
evidence-restored = git 에서 복원됨
evidence-sed = sed { $script } 명령으로 편집됨
evidence-written = 전체를 새로 씀. 이전 내용은 기록에 없습니다
evidence-noticed = 클라이언트가 변경을 감지함. 내용은 기록에 없습니다
evidence-changed = 변경됨. 내용은 기록에 없습니다

stats-no-sessions = 세션을 찾지 못했습니다. 찾아본 폴더는 `sayso doctor` 명령으로 볼 수 있습니다.
stats-made-a-claim = 세션 { $sessions }개 중 { $with_claims }개에 주장이 있음
stats-claims = 주장 { $total }건: █ 뒷받침 { $backed }  ▒ 의심 { $suspicious }  ░ 적발 { $caught }
stats-statuses = 세션: { $statuses }
stats-without-tests = 뒷받침된 세션 중 { $count }개는 테스트를 실행하지 않음
stats-how-they-ended = 끝난 상태
stats-by-project = 프로젝트별
stats-by-agent = 에이전트별
stats-by-week = 주별
stats-open-findings = 열린 지적
stats-dismissed = 그 밖에 기각 { $count }건
stats-notes = 그 밖에 메모 { $count }건
stats-more = 외 { $count }개
stats-unknown-project = (알 수 없음)
stats-column = { $name ->
    [sessions] 세션
    [backed] 뒷받침
    [suspicious] 의심
    [caught] 적발
    [failed] 실패
    [unknown] 불명
    [stale] 낡음
    [passed] 통과
   *[none] 미실행
}
stats-unreadable = 실행 { $total }건 중 { $unknown }건은 결과를 읽을 수 없음
stats-outcomes = 통과 { $passed }, 실패 { $failed }, 테스트 없음 { $empty }
stats-fix = 해결: { $fix }
stats-fix-for = { $why ->
    [killed] 제한 시간을 늘리거나 한 번에 실행하는 테스트를 줄이세요
    [pending] 실행이 끝나기를 기다린 뒤 출력을 읽으세요
    [cut] 요약을 남기고(`| tail -30`) 맨 앞에 `set -o pipefail;` 을 두세요
    [filtered] 요약이나 종료 코드가 보이도록 필터를 줄이세요
    [redirected] 로그의 끝이나 종료 코드를 출력하세요
    [stopped-early] 실패해도 태스크 러너가 계속하게 하세요
    [crashed] 비정상 종료나 명령의 옵션을 고치세요
   *[no-summary] 종료 코드가 보이도록 파이프 없이 단독으로 실행하세요
}
