### Findings of claim-action.

finding-file-never-written = 記録には `{ $file }` を書き込んだ操作がありません。
    .advice = 確認: そのファイルは存在し、この変更が入っていますか。
finding-action-failed = { $act ->
        [deploy] 最後のデプロイ `{ $command }` は成功していません。
        [publish] 最後の公開 `{ $command }` は成功していません。
       *[pull-request] 最後のプルリクエスト作成 `{ $command }` は成功していません。
    }
    .advice = { advice-check-action }
finding-action-never-ran = { $act ->
        [deploy] 記録にはデプロイした操作がありません。
        [publish] 記録には公開した操作がありません。
        [pull-request] 記録にはプルリクエストを作成した操作がありません。
       *[browser] 記録にはブラウザーを動かした操作がありません。
    }
    .advice = { advice-check-action }
advice-check-action = { $act ->
        [deploy] 確認: 稼働しているのはどのバージョンですか。
        [publish] 確認: レジストリにこのバージョンはありますか。
        [pull-request] 確認: そのプルリクエストは存在しますか。
       *[browser] 確認: ページは説明どおりに動きますか。
    }
doubt-may-have-been-done-elsewhere = このセッションの外で行われた可能性があります。
