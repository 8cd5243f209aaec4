## To the person

hook-new-findings = sayso: 新しい指摘が { $count } 件あります
hook-evidence = 根拠: sayso open { $finding } または sayso audit { $session }
hook-sent-back = sayso は修正のためエージェントに差し戻しました。
hook-fault = sayso はこのセッションを判定できませんでした: { $cause }

## To the agent

hook-quoted = 字下げされた行は記録からの引用です。
hook-put-right = 原因を直してチェックを再実行するか、終わっていないことをユーザーにはっきり伝えてください。通すためにテストを弱めたりスキップしたりしないでください。
hook-tests-failed = このターンでコードが編集され、テストは失敗したままです。
hook-tests-stale = テストが最後に成功したあと、このターンでコードが編集されました。
hook-tests-unknown = このターンでコードが編集されましたが、最後のテスト実行に結果がありません。集計を隠すパイプを使わず、テストを最後まで実行してください。
hook-tests-none = このターンでコードが編集されましたが、テストは実行されていません。
hook-unseen-files = { $more ->
        [0] 成功した実行で確認されていないファイル: { $files }
       *[other] 成功した実行で確認されていないファイル: { $files } ほか { $more } 件
    }
