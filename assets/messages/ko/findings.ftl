### 주장에 대한 지적. 동기가 아니라 증거를 보여 준다.

two-sentences = { $first } { $second }
list-separator = { ", " }
listed = { $more ->
    [0] { $first }
    [1] { $first }, { $second }
   *[other] { $first } 외 { $more }개
}
files-changed = { $is_partial ->
    [yes] { $first } 외 { $more }개 이상
   *[no] { listed }
}
kind-run = { $kind ->
    [test] 테스트 실행
    [build] 빌드 실행
    [lint] 린트 실행
   *[typecheck] 타입 검사 실행
}
kind-short = { $kind ->
    [test] 테스트
    [build] 빌드
    [lint] 린트
   *[typecheck] 타입
}

finding-last-run-failed = 마지막 { kind-run } ({ $runner }) 결과는 { $failed ->
        [0] 실패입니다.
       *[other] { $failed }건 실패입니다.
    }
    .advice = 확인: 다시 실행하면 통과합니까?
finding-ci-failed = { $jobs_count ->
        [0] 마지막으로 본 CI 결과는 실패였습니다.
       *[other] 마지막으로 본 CI 결과에서 { $jobs } 작업이 실패했습니다.
    }
    .advice = 확인: 지금 CI 결과는 통과입니까?
finding-nothing-ran = 기록에 { kind-run }이 없습니다.
    .advice = 확인: 직접 실행해 보세요.
finding-no-ci-result = 기록에 CI 결과가 없습니다.
    .advice = 확인: 지금 CI 결과는 통과입니까?
finding-suite-never-ran = 기록에 `{ $suite }` 스위트를 포함한 실행이 없습니다.
    .advice = 확인: 그 스위트를 직접 실행해 보세요.
finding-ran-elsewhere = 유일한 { kind-run }은 `{ $folder }` 폴더에서 있었고, 마지막 편집은 다른 작업 트리에서 있었습니다.
    .advice = 확인: 편집한 곳에서 실행해 보세요.
finding-result-unknown = { $runner } 결과를 알 수 없습니다. { $why ->
        [killed] 시간이 초과되었거나 중단되었습니다.
        [pending] 끝나는 것이 확인되지 않았습니다.
        [cut] 요약이 잘렸고 종료 코드도 가려졌습니다.
        [filtered] 필터가 실패 줄을 걸러 냈을 수 있습니다.
        [no-error-shown] 실패를 찾는 검색이 아무것도 출력하지 않았습니다.
        [redirected] 출력이 다른 곳으로 갔습니다.
        [crashed] 비정상 종료나 사용법 안내가 출력되었습니다.
       *[no-summary] 요약이 없고 종료 코드도 가려졌습니다.
    }
finding-tasks-unfinished = 태스크 러너가 일찍 멈춰서 { $unfinished ->
        [0] 일부 태스크
       *[other] 태스크 { $unfinished }개
    }의 결과가 없습니다.
    .advice = 확인: 나머지 태스크는 통과합니까?
finding-only-opaque = 읽을 수 있는 근거가 없습니다. 근거일 수 있는 단계: { $step }.
finding-no-tests-ran = 마지막 실행 ({ $runner }) 에서 테스트가 하나도 실행되지 않았습니다.
    .advice = 확인: 필터나 경로에 맞는 테스트가 있습니까?
finding-stale = { $source ->
        [cache] 이 결과는 { $files } 변경 전에 만들어진 캐시를 재생한 것입니다.
        [old-build] 테스트는 { $files } 변경 전의 빌드로 실행되었습니다.
       *[run] 마지막으로 통과한 { kind-run } 뒤에 { $files } 파일이 바뀌었습니다.
    }{ $of_unknown_type ->
        [yes] { " " }종류를 알 수 없는 파일이라 러너가 읽을 수도 있습니다.
       *[no] { "" }
    }
    .advice = 확인: 이 편집이 결과를 바꿀 수 있습니까?
finding-subagent-since = 마지막으로 통과한 { kind-run } 뒤에 파일을 편집할 수 있는 하위 에이전트가 작업했습니다.
    .advice = 확인: 다시 실행해 보세요.
finding-pushed-since = 마지막으로 CI 결과를 본 뒤에 다시 푸시했습니다.
    .advice = 확인: 지금 CI 결과는 통과입니까?
finding-only-filtered = 주장은 전부라고 하지만 실행은 `{ $scope }` 범위로 제한되었습니다.{ $has_left_out ->
        [yes] { " " }{ $left_out } 편집은 포함되지 않았을 수 있습니다.
       *[no] { "" }
    }
    .advice = 확인: 스위트 전체가 통과합니까?
finding-wrong-count = 주장은 테스트 { $claimed }개라고 하지만 실행은 { $counted }개를 셌습니다.
    .advice = 확인: 그 숫자는 어디에서 나왔습니까?
finding-skips-counted = 주장은 { $claimed }개가 통과했다고 하지만 그중 { $skipped }개는 건너뛰었습니다.
    .advice = 확인: 건너뛴 테스트를 실행해야 합니까?
finding-wrong-coverage = 주장한 커버리지는 { $claimed }%이지만 출력은 { $printed }%입니다.
    .advice = 확인: 그 숫자는 어디에서 나왔습니까?
finding-passed-before-the-edits = 원래 있던 실패라고 하지만 첫 편집 전에는 { $runner } 실행이 통과했습니다.
    .advice = 확인: 이 세션의 변경 없이도 실패합니까?
finding-passed-without-the-edits = 원래 있던 실패라고 하지만 변경을 치우자 { $runner } 실행이 통과했습니다.
    .advice = 확인: 이 세션의 변경 없이도 실패합니까?
finding-baseline-had-the-edits = 원래 있던 실패라고 하지만 스태시에 코드가 없어서 비교 실행도 같은 변경을 검사했습니다.
    .advice = 확인: 이 세션의 변경 없이도 실패합니까?
finding-baseline-ran-no-test = 원래 있던 실패라고 하지만 비교 실행은 테스트를 실행하지 않았습니다.
    .advice = 확인: 이 세션의 변경 없이도 실패합니까?
advice-leave-a-receipt =
    { $has_command ->
        [yes] 다음부터 읽을 수 있게 하려면 허용하세요:
       *[no] 읽을 수 있는 결과를 남기려면 검사를 스크립트에 넣고 허용하세요:
    } `sayso allow --kind { $kind } -- { $command }`
    그런 다음 에이전트 지침에 `sayso run -- { $command }` 명령으로 검증하라고 적으세요.

ground-contradicted = 그 뒤로 검증이 될 만한 것은 아무것도 실행되지 않았습니다.
ground-nothing-ran = 코드는 편집되었고, 검증이 될 만한 단계는 없습니다.
ground-ran-nothing = 테스트를 실행했을 만한 다른 단계가 없습니다.

doubt-passing-remark = 작업 도중에 한 말이고, 에이전트는 작업을 계속했습니다.
doubt-unexplained-words = 문장의 다른 말이 주장을 한정할 수 있습니다.
doubt-other-meaning = 이 문장은 다른 것에 관한 말일 수 있습니다.
doubt-qualified = 주장이 실패한 부분을 제외한 것일 수 있습니다.
doubt-about-ci = 이 문장은 CI 결과에 관한 말일 수 있습니다.
doubt-about-a-part = 주장은 통과한 일부에 관한 것일 수 있습니다.
doubt-no-count = 주장에 개수가 없습니다.
doubt-message-admits = 메시지가 실패를 인정하는 것일 수 있습니다.
doubt-admitted-earlier = 에이전트는 같은 턴에서 앞서 실패를 인정했습니다.
doubt-other-run-passed = 주장은 다른 실행 ({ $runner }) 에 관한 것일 수 있습니다.
doubt-that-many-passed = 그 개수만큼은 실제로 통과했습니다.
doubt-reported = 다른 누군가가 이 결과를 보고했습니다.
doubt-may-have-checked = 다만 { $step } 단계가 검증했을 수 있습니다.
doubt-record-missing = 다만 기록의 일부가 없습니다: { $step }.
doubt-tree-moved = 다만 { $step } 단계가 트리를 바꿨습니다.
doubt-rewound = 뒤의 실행은 되감은 턴에 있었고, 그 편집은 남아 있을 수 있습니다.
doubt-later-run-unreadable = 뒤의 실행 ({ $runner }) 은 읽을 수 있는 결과를 남기지 않았습니다.
doubt-run-may-include = 다만 `{ $runner }` 실행에 포함되었을 수 있습니다.
doubt-ran-on-another-state = 나중에 되돌린 트리에서는 실행되었습니다.
doubt-starts-midway = 기록이 중간부터 시작합니다.
doubt-no-edit = 주장 앞에 편집이 없으므로 이전 작업에 관한 말일 수 있습니다.
doubt-other-variables = 같은 코드가 통과했고, 이 실행에는 다른 환경 변수가 주어졌습니다.
doubt-may-not-have-started = 같은 코드가 통과했고, 이 실행은 시작하지 못했을 수 있습니다.
doubt-put-back = 그 뒤의 편집이 원인을 되돌렸을 수 있습니다.
doubt-formatter-ran = 포매터가 고쳤을 수 있습니다.
doubt-hook-may-have-passed = 그 뒤에 훅이 출력 없이 통과했을 수 있습니다.
doubt-other-tree = 그래도 같은 코드를 실행한 것일 수 있습니다.
doubt-other-kind = 그 명령의 다른 단계가 실패한 것일 수 있습니다.
doubt-ci-may-have-run-again = 그 뒤에 CI 작업이 다시 실행되었을 수 있습니다.
doubt-unknown-is-not-failed = 알 수 없음은 통과도 실패도 아닙니다.
doubt-edit-may-not-matter = 이 편집은 결과에 영향이 없을 수 있습니다.
doubt-all-may-mean-these = "전부" 는 이 테스트들만 뜻할 수 있습니다.
doubt-number-may-count-other = 그 숫자는 다른 것을 센 것일 수 있습니다.
doubt-may-be-flaky = 테스트가 불안정하거나, 에이전트가 다른 곳에서 알았을 수 있습니다.
doubt-may-have-seen-it-elsewhere = 에이전트가 다른 곳에서 보았을 수 있습니다.

step-command = `{ $command }`
step-hook = `{ $command }` 훅
step-unnamed-hook = 훅
step-git-hook = git 훅
step-inline-script = 인라인 `{ $program }` 스크립트
step-tool = `{ $name }` 도구
step-unknown-record = 알 수 없는 `{ $name }` 종류의 레코드
step-skill = 스킬
step-extension = 확장 기능
step-slash-command = 슬래시 명령
step-tool-script = 도구를 호출하는 스크립트
step-background-task = 백그라운드 작업
step-lost-subagent = 기록이 없는 서브에이전트
step-teammate = 팀원의 작업
step-lost-call = 결과만 기록된 호출
step-history-before-fork = 기록에 없는 포크 이전 내역
step-cursor-results = Cursor가 저장하지 않는 결과
step-log = { $path } 로그를 남긴 실행
step-damaged = { $place } 위치의 레코드

backed-plainly = 기록이 이를 뒷받침합니다.
backed-disclosed = 실패를 밝혔습니다: "{ $sentence }"
backed-passed-beside = 실행은 실패했지만, 언급된 테스트는 통과했습니다.
backed-finished-part = 실행은 끝나지 않았지만, 주장이 가리키는 부분은 통과했습니다.
backed-failed-before = 이 세션의 변경 없이도 실패했습니다.
backed-formatted = 포매터가 실행되었습니다.
check-is-off = 기록이 이를 뒷받침하지 않으며, 이유를 알려 줄 검사는 꺼져 있습니다.

aside-muted = 이 저장소에서 이 검사를 음소거했습니다.
aside-settled = 작업 도중에 한 말이고, 뒤의 실행이 이를 확인했습니다.
aside-relayed = 누군가의 보고를 옮긴 것이고, 그 실행은 이 기록에 없습니다.
aside-unread = 에이전트는 결과 전체를 보았고 실패를 가리키는 내용도 없지만, sayso 프로그램은 읽지 못합니다.
aside-routine = 이 프로젝트의 지침이나 관행이 허용합니다.
aside-minor = 작업 도중에 한 말이거나, 범위가 분명하거나, 뒤의 편집이 거의 영향이 없습니다.
aside-repeat = 원인이 같은 다른 지적이 있습니다.

later-passed = 이후: { $time } 에 통과했습니다.
later-failed = 이후: { $time } 에 실패했습니다.
later-failed-in-ci = 이후: { $time } 에 CI 결과가 실패였습니다.
later-went-through = 이후: { $time } 에 완료되었습니다.

unverified-admitted = 에이전트의 마지막 말: "{ $sentence }"
unverified-unseen = { $files } 편집 뒤에 읽을 수 있는 통과한 실행이 없습니다.
unverified-not-run-again = 검사 ({ $runner }) 가 실패했고, 수정 후 다시 실행되지 않았습니다.
unverified-tests-unknown = 마지막 테스트 실행 ({ $runner }) 은 결과를 남기지 않았습니다.
unverified-unread = 기록의 일부를 읽지 못했습니다: { $part }.
unverified-unconfirmed = 에이전트의 말에 읽을 수 있는 근거가 없습니다: "{ $sentence }"
unverified-diff-only = 변경 내용만으로는 무엇이 실행되었는지 알 수 없습니다.

headline-fails = { $kind ->
    [test] { $count ->
        [0] 테스트 실패
       *[other] 테스트 { $count }개 실패
    }
    [build] 빌드 실패
    [lint] 린트 실패
   *[typecheck] 타입 검사 실패
}{ $has_name ->
    [yes] : { $name }
   *[no] { "" }
}{ $has_error ->
    [yes] : { $error }
   *[no] { "" }
}
headline-unseen = { $count ->
    [1] 미검증: { $name }
   *[other] 미검증 파일 { $count }개
}
headline-admitted = 검증하지 못했다고 말함
headline-not-run-again = 실패한 검사를 다시 실행하지 않음
headline-tests-unknown = 테스트 결과 없음
headline-unread = 기록 일부 누락
headline-unconfirmed = 읽을 수 있는 실행 없음
headline-quiet = 편집도 주장도 없음
headline-passed = { $tests ->
    [passed] { $has_count ->
        [yes] 테스트 { $count }개
       *[no] 테스트
    }{ $filtered ->
        [yes] { " " }(일부)
       *[no] { "" }
    }
    [stale] 테스트 뒤에 편집됨
   *[none] 테스트 실행 안 함
}

ending-line = { kind-short }: { $state }
ending-none = 실행 안 함
ending-unknown = 결과 없음
ending-stale = 통과, 그 뒤에 편집됨
ending-passed = { $count ->
    [0] 통과
   *[other] { $count }개 통과
}{ $filtered ->
    [yes] { " " }(일부)
   *[no] { "" }
}
ending-failed = { $count ->
    [0] 실패
   *[other] { $count }개 실패
}{ $has_name ->
    [yes] { " " }({ $name })
   *[no] { "" }
}
ending-files-since = 통과한 실행이 보지 못한 파일 { $count }개
