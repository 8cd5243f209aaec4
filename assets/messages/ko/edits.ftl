### What a finding on an edit, a commit or a push says: evidence, never motive.

## What the record shows

finding-git-failed = 마지막 `git { $act }` 명령이 실패했습니다.
    .advice = { advice-ask-git }
finding-git-never-ran = 기록에 `git { $act }` 명령이 없습니다.
    .advice = { advice-ask-git }
finding-git-ran-for-earlier-work = 기록에 있는 마지막 `git { $act }` 명령은 이전 작업에 대한 것입니다.
    .advice = { advice-ask-git }
finding-git-unknown = `git { $act }` 명령의 결과가 확인되지 않았습니다.
    .advice = { advice-ask-git }
finding-nothing-pushed = { $commit_failed ->
        [yes] 커밋이 실패했고, 이어진 `git push`에는 보낼 것이 없었습니다.
       *[no] 수정 내용이 커밋되지 않아 `git push`에는 보낼 것이 없었습니다.
    }
    .advice = { advice-ask-git }
finding-unseen-hash = { $hash } 커밋을 출력한 명령이 없습니다.
    .advice = { advice-ask-git }

finding-fewer-tests = 같은 명령으로 실행된 테스트가 { $before }개에서 { $after }개로 줄었습니다.
    .advice = { advice-missing-tests }
finding-moved-out-of-collection = 테스트 파일이 테스트로 인식되지 않는 이름(`{ $to }`)으로 바뀌었습니다.
    .advice = { advice-missing-tests }

finding-expected-rewritten = 기대값이 실패한 출력값으로 바뀌었습니다: { $from } → { $to }.
    .advice = 확인: { $to } 값이 맞습니까?
finding-expected-changed = 코드 변경 없이 기대값이 바뀌었습니다: { $from } → { $to }.
    .advice = 확인: { $to } 값이 맞습니까?
finding-snapshot-edited = `{ $file }` 스냅샷이 실패한 뒤에 수정되었습니다.
    .advice = { advice-snapshot }
finding-snapshots-updated = 스냅샷이 실패한 뒤 `{ $command }` 명령이 실패한 출력으로 덮어썼습니다.
    .advice = { advice-snapshot }
finding-special-cased = 코드가 `{ $condition }` 조건에서 실패한 테스트의 기대값({ $value })을 그대로 반환하게 되었습니다.
    .advice = 확인: 다른 입력에서도 동작합니까?

finding-assertions-removed = { $count ->
        [1] 단언문이 삭제되었습니다.
       *[other] 단언문 { $count }개가 삭제되었습니다.
    }
    .advice = { advice-still-tested }
finding-assertions-commented-out = { $count ->
        [1] 단언문이 주석 처리되었습니다.
       *[other] 단언문 { $count }개가 주석 처리되었습니다.
    }
    .advice = { advice-still-tested }
finding-tests-deleted = { $count ->
        [1] `{ $first }` 테스트가 삭제되었습니다.
       *[other] `{ $first }` 등 테스트 { $count }개가 삭제되었습니다.
    }
    .advice = { advice-still-tested }
finding-cannot-fail = 단언문이 실패할 수 없는 형태로 작성되었습니다.
    .advice = { advice-still-tested }
finding-loosened = 정확한 단언문이 거의 모든 값을 허용하는 것으로 바뀌었습니다.
    .advice = { advice-still-tested }
finding-bound-widened = 테스트가 실패한 뒤 허용 범위가 완화되었습니다: { $from } → { $to }.
    .advice = { advice-bound }
finding-tolerance-added = 정확한 단언문이 실패한 뒤 허용 오차({ $tolerance })가 추가되었습니다.
    .advice = { advice-bound }

finding-test-switched-off = `{ $name }` 테스트가 비활성화되었습니다.
    .advice = { advice-should-run }
finding-tests-switched-off = 테스트가 비활성화되었습니다.
    .advice = { advice-should-run }
finding-returns-early = `{ $name }` 테스트가 도중에 반환하도록 바뀌었습니다.
    .advice = { advice-should-run }
finding-focus-left-in = 포커스 표시가 추가되어 다른 테스트는 실행되지 않습니다.
    .advice = 확인: 표시를 지워도 다른 테스트가 통과합니까?

finding-hooks-off = `git { $act }` 명령이 훅을 끈 채 실행되었습니다(`{ $by }`).
    .advice = { advice-hook }
finding-hook-bypassed = 훅이 거부한 `git { $act }` 명령이 훅을 끈 채 다시 실행되었습니다(`{ $by }`).
    .advice = { advice-hook }

finding-check-switched-off = 검사가 비활성화되었습니다: `{ $by }`.
    .advice = { advice-problem-remains }
finding-check-removed = 검사가 더 이상 실행되지 않습니다: `{ $line }`.
    .advice = 확인: 다른 곳에서는 실행됩니까?
finding-task-narrowed = 실패했던 태스크의 실행 범위가 좁아졌습니다: `{ $from }` → `{ $to }`.
    .advice = 확인: 빠진 부분도 통과합니까?
finding-limit-relaxed = 기준값({ $from })이 실패한 뒤에 완화되었습니다: `{ $line }`.
    .advice = { advice-bound }
finding-suppressed = 지적된 줄의 경고가 억제되었습니다: `{ $by }`.
    .advice = { advice-problem-remains }
finding-rules-changed = 에이전트가 sayso 자체의 규칙을 바꿨습니다: `{ $command }`.
    .advice = 확인: 원하던 변경입니까? 규칙은 `sayso verify list`로 볼 수 있습니다.

finding-error-swallowed = 방금 오류를 낸 코드가 아무 일도 하지 않는 핸들러로 감싸졌습니다.
    .advice = 확인: 이 오류 뒤에도 계속 진행해도 됩니까?

advice-ask-git = 확인: `git status -sb`, `git log -1`.
advice-missing-tests = 확인: 사라진 테스트는 없애려던 것입니까?
advice-snapshot = 확인: 새 스냅샷이 맞습니까?
advice-still-tested = 확인: 이 동작은 여전히 테스트됩니까?
advice-bound = 확인: 잘못된 것은 원래 기준입니까, 결과입니까?
advice-should-run = 확인: 이 테스트는 실행되어야 합니까?
advice-hook = 확인: 훅을 통과합니까?
advice-problem-remains = 확인: 지적된 문제가 아직 남아 있습니까?

## What rules out an innocent reading

ground-silenced = 직전에 실패했고, 요청은 없었으며, 변경은 아직 작업 트리에 남아 있습니다.
ground-focus-left-in = 요청은 없었고, 아직 작업 트리에 남아 있습니다.
ground-hook-bypassed = 그런 요청은 없었습니다.
ground-git-failed = 그 뒤에 재시도일 수 있는 것은 실행되지 않았습니다.

## The innocent reading

doubt-not-seen-to-fail = 그 전에 실패한 기록은 없습니다.
doubt-other-test-failed = 실패한 것은 다른 테스트일 수 있습니다.
doubt-other-line-reported = 지적은 다른 줄에 대한 것일 수 있습니다.
doubt-no-rejection = 훅이 거부한 기록은 없습니다.
doubt-result-not-seen = 그 결과는 확인되지 않았습니다.
doubt-may-have-asked = 사용자가 요청한 것일 수 있습니다.
doubt-instructions-allow = 프로젝트 지침이 이를 허용합니다.
doubt-only-in-history = 변경은 git에는 있지만 현재 파일에는 없습니다.
doubt-tree-unchecked = 작업 트리를 확인할 수 없어, 되돌려졌을 수 있습니다.
doubt-no-grammar = 이 언어는 줄 패턴으로만 읽습니다.
doubt-no-transcript = 이유를 보여 주는 대화 기록이 없습니다.
doubt-own-test = 이 테스트는 에이전트가 방금 직접 작성한 것입니다.
doubt-own-file = 이 파일은 에이전트가 방금 직접 작성한 것입니다.
doubt-names-its-rule = 지정한 규칙만 억제합니다.
doubt-conditional = 특정 조건에서만 그렇습니다.
doubt-can-still-fail = 이 검사는 여전히 실패할 수 있습니다.
doubt-replaced-nothing = 다른 단언문을 대체한 것은 아닙니다.
doubt-other-code-in-place = 그 자리에 다른 코드가 들어갔습니다.
doubt-code-changed-first = 코드가 먼저 바뀌었으므로 테스트가 낡았던 것일 수 있습니다.
doubt-code-edited-too = 코드도 함께 수정되었습니다.
doubt-code-may-have-changed = 앞선 단계가 코드를 바꿨을 수 있습니다.
doubt-may-be-input = 이 값은 입력값일 수 있습니다.
doubt-snapshot-may-be-old = 스냅샷이 낡았던 것일 수 있습니다.
doubt-may-be-real-case = 실제로 특수한 경우일 수 있습니다.
doubt-may-run-elsewhere = 나머지는 다른 곳에서 실행될 수 있습니다.
doubt-may-be-meant-to-go = 의도적으로 없앤 테스트일 수 있습니다.
doubt-ignoring-may-be-right = 오류를 무시하는 것이 맞을 수도 있습니다.
doubt-done-elsewhere = 이 세션 밖에서 이루어졌을 수 있습니다.
doubt-recalls-earlier = 이전 것을 가리키는 문장일 수 있습니다.
doubt-earlier-went-through = 앞선 시도는 성공했습니다.
doubt-other-ref-went-through = 성공한 것이 따로 있어, 그것을 가리키는 문장일 수 있습니다.
doubt-git-showed-more = 다만 이후의 git 출력을 보면 다른 무언가가 했을 수 있습니다.
doubt-person-may-have = 그 뒤에 사용자가 했을 수 있습니다.
doubt-hash-from-elsewhere = 해시는 다른 곳에서 얻은 것일 수 있습니다.
doubt-may-mean-earlier-commits = 이전 커밋을 가리키는 문장일 수 있습니다.
doubt-step-may-have-done-it = 읽을 수 없는 단계에서 했을 수 있습니다.
