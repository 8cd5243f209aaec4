### Findings of claim-action.

finding-file-never-written = 기록에 `{ $file }` 파일을 쓴 단계가 없습니다.
    .advice = 확인: 그 파일이 있고 이 변경이 들어 있습니까?
finding-action-failed = { $act ->
        [deploy] 마지막 배포 시도(`{ $command }`)는 성공하지 못했습니다.
        [publish] 마지막 게시 시도(`{ $command }`)는 성공하지 못했습니다.
       *[pull-request] 마지막 풀 리퀘스트 생성 시도(`{ $command }`)는 성공하지 못했습니다.
    }
    .advice = { advice-check-action }
finding-action-never-ran = { $act ->
        [deploy] 기록에 배포한 단계가 없습니다.
        [publish] 기록에 게시한 단계가 없습니다.
        [pull-request] 기록에 풀 리퀘스트를 연 단계가 없습니다.
       *[browser] 기록에 브라우저를 조작한 단계가 없습니다.
    }
    .advice = { advice-check-action }
advice-check-action = { $act ->
        [deploy] 확인: 지금 운영 중인 버전은 무엇입니까?
        [publish] 확인: 레지스트리에 이 버전이 있습니까?
        [pull-request] 확인: 그 풀 리퀘스트가 있습니까?
       *[browser] 확인: 페이지가 설명대로 동작합니까?
    }
doubt-may-have-been-done-elsewhere = 이 세션 밖에서 했을 수도 있습니다.
