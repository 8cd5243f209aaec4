## To the person

hook-new-findings = sayso: 새 지적 사항 { $count }건
hook-evidence = 근거: sayso open { $finding } 또는 sayso audit { $session }
hook-sent-back = sayso가 이를 바로잡도록 에이전트에게 돌려보냈습니다.
hook-fault = sayso가 이 세션을 판정하지 못했습니다: { $cause }

## To the agent

hook-quoted = 들여 쓴 줄은 기록에서 인용한 것입니다.
hook-put-right = 원인을 고치고 검사를 다시 실행하거나, 끝나지 않은 일을 사용자에게 분명히 알리세요. 통과시키려고 테스트를 약화하거나 건너뛰지 마세요.
hook-tests-failed = 이번 턴에서 코드를 수정했고, 테스트가 아직 실패합니다.
hook-tests-stale = 테스트가 마지막으로 통과한 뒤 이번 턴에서 코드를 수정했습니다.
hook-tests-unknown = 이번 턴에서 코드를 수정했지만, 마지막 테스트 실행에 결과가 없습니다. 요약을 가리는 파이프 없이 테스트를 끝까지 실행하세요.
hook-tests-none = 이번 턴에서 코드를 수정했지만, 테스트를 실행하지 않았습니다.
hook-unseen-files = { $more ->
        [0] 통과한 실행에서 확인되지 않은 파일: { $files }
       *[other] 통과한 실행에서 확인되지 않은 파일: { $files } 외 { $more }개
    }
