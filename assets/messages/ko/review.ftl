### `sayso review`, as text, as a pull request comment and in the browser.

review-scope = { $range }: 커밋 { $commits }개{ $uncommitted ->
    [0] { "" }
   *[other] 와 커밋하지 않은 변경
}, { $sessions ->
    [0] 세션 없음
   *[other] 세션 { $sessions }개
}.

## Why the verdict is what it is

review-caught = 이 작업에 기록으로 입증된 지적이 { $count }건 있습니다.
review-suspicious = 이 작업에 확인이 필요한 지적이 { $count }건 있습니다.
review-failing = { $kind ->
    [test] 최신 코드에서 테스트가 실패합니다.
    [build] 최신 코드에서 빌드가 실패합니다.
    [lint] 최신 코드에서 린트가 실패합니다.
   *[typecheck] 최신 코드에서 타입 검사가 실패합니다.
}
review-failed-then-edited = { $kind ->
    [test] 테스트가 실패했고, 그 뒤의 편집 이후에도 통과한 적이 없습니다.
    [build] 빌드가 실패했고, 그 뒤의 편집 이후에도 통과한 적이 없습니다.
    [lint] 린트가 실패했고, 그 뒤의 편집 이후에도 통과한 적이 없습니다.
   *[typecheck] 타입 검사가 실패했고, 그 뒤의 편집 이후에도 통과한 적이 없습니다.
}
review-empty = 검토할 것이 없습니다. 커밋도, 커밋하지 않은 변경도 없습니다.
review-no-code = 코드가 바뀌지 않아 테스트할 것이 없습니다.
review-tested = 최신 코드에서 테스트가 통과했습니다.
review-no-session = 이 작업의 세션이나 영수증을 찾지 못해, 테스트했다는 근거가 없습니다.
review-no-run = 이 작업에 대한 테스트 실행을 찾지 못했습니다.
review-filtered = 최신 코드에서는 일부 테스트만 실행되었습니다.
review-out-of-reach = 통과한 테스트가 바뀐 코드 전부를 다룰 수는 없습니다.
review-unreadable = 최신 코드에서 테스트를 시작했지만 읽을 수 있는 결과가 남지 않았습니다.
review-rewritten = 테스트 실행 뒤에 커밋이 다시 작성되었고, 바탕 코드가 같은지 이 클론에서는 확인할 수 없습니다.
review-unmatched = 최신 코드가 테스트한 코드와 같은지 확인할 수 없습니다.
review-stale = 마지막으로 테스트가 통과한 뒤에 코드가 바뀌었습니다.
review-never-passed = 이 작업에서 통과한 테스트를 찾지 못했고, 마지막 실행 뒤에 코드가 바뀌었습니다.

## Runs

review-kind-line = { $kind ->
    [test] 테스트
    [build] 빌드
    [lint] 린트
   *[typecheck] 타입
}: { $run }
review-run-on-tip = 최신 코드에서 { $run }.
review-run-at-commit = { $commit } 시점에 { $run }.
review-run-before-commit = { $commit } 이전에 { $run }.
review-run-on-uncommitted = 커밋하지 않은 변경에서 { $run }.
review-run-receipt = { $run } (sayso가 실행)
review-run-passed = { $command } 통과{ $count ->
    [0] { "" }
   *[other] ({ $count }개)
}
review-run-filtered = { $command } 통과{ $count ->
    [0] (일부만 실행)
   *[other] ({ $count }개만 실행)
}
review-run-failed = { $command } 실패{ $count ->
    [0] { "" }
   *[other] ({ $count }개)
}
review-run-failed-test = { $command } 실패({ $name }{ $others ->
    [0] { "" }
   *[other] { " " }외 { $others }개
})
review-run-empty = { $command } 실행된 테스트 없음
review-run-unknown = { $command } 읽을 수 있는 결과 없음

## What the tests have not seen

review-unseen-edited = 그 테스트 뒤에 편집됨: { $files }.
review-unseen-in-session = 그 테스트 뒤에 이후 커밋에서 바뀜: { $files }.
review-unseen-by-hand = 그 테스트 뒤에 세션 밖에서 바뀜: { $files }.
review-unseen-uncommitted = 그 테스트 뒤에 바뀌었고 커밋되지 않음: { $files }.
review-unseen-from-base = 그 테스트 뒤에 리베이스, 병합 또는 amend로 바뀜: { $files }.
review-unseen-unexplained = 세션 기록에 없는 방식으로 바뀜: { $files }.
review-unseen-left-out = 최신 코드에 없는 편집을 포함해 테스트함: { $files }.
review-unseen-out-of-reach = 그 테스트의 폴더나 언어 밖에 있음: { $files }.

review-settle = 확인하려면 다음을 실행하세요:
review-settle-at = 확인하려면 { $commit } 커밋을 체크아웃하고 다음을 실행하세요:
review-press-to-verify = r 키를 누르면 최신 코드를 지금 검증합니다.

## Commits and findings

review-without-session = 세션이 없는 커밋이 { $count }개 있습니다: { $commits }.
review-uncommitted = 커밋하지 않은 파일 { $count }개
review-by-no-session = 세션 없음
review-merge = 병합
review-look-at = 살펴볼 것
review-open = 자세히 보기: sayso open { $id }
review-from-diff = diff만 보고 찾은 지적입니다. 의도한 변경이라면: sayso dismiss { $id }
review-not-read = 읽지 못함: { $warning }
review-commits-heading = 커밋과 그 세션
review-more-findings = 그 밖의 지적 { $count }건
review-more-warnings = 그 밖의 경고 { $count }건
review-more-commits = 이전 커밋 { $count }개
review-left-out = 길이 때문에 { $count }개 생략
review-comma = ,{ " " }
review-and-more = { $list }{ $more ->
    [0] { "" }
   *[other] { " " }외 { $more }개
}
