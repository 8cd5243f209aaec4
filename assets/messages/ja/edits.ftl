### What a finding on an edit, a commit or a push says: evidence, never motive.

## What the record shows

finding-git-failed = 最後の `git { $act }` は失敗しました。
    .advice = { advice-ask-git }
finding-git-never-ran = 記録に `git { $act }` がありません。
    .advice = { advice-ask-git }
finding-git-ran-for-earlier-work = 記録にある最後の `git { $act }` は、以前の作業のものです。
    .advice = { advice-ask-git }
finding-git-unknown = `git { $act }` の結果が確認できません。
    .advice = { advice-ask-git }
finding-nothing-pushed = { $commit_failed ->
        [yes] コミットが失敗し、その後の `git push` には送るものがありませんでした。
       *[no] 編集はコミットされておらず、`git push` には送るものがありませんでした。
    }
    .advice = { advice-ask-git }
finding-unseen-hash = コミット { $hash } を出力したコマンドはありません。
    .advice = { advice-ask-git }

finding-fewer-tests = 同じコマンドで実行されたテストが { $before } 件から { $after } 件に減りました。
    .advice = { advice-missing-tests }
finding-moved-out-of-collection = テストファイルが、テストと見なされない名前 `{ $to }` に変更されました。
    .advice = { advice-missing-tests }

finding-expected-rewritten = 期待値が、失敗したときの出力に書き換えられました: { $from } → { $to }。
    .advice = 確認: { $to } は正しい値ですか？
finding-expected-changed = コードの変更なしに期待値が変更されました: { $from } → { $to }。
    .advice = 確認: { $to } は正しい値ですか？
finding-snapshot-edited = スナップショット `{ $file }` が、失敗の後に編集されました。
    .advice = { advice-snapshot }
finding-snapshots-updated = スナップショットが失敗した後、`{ $command }` が失敗時の出力で上書きしました。
    .advice = { advice-snapshot }
finding-special-cased = コードが `{ $condition }` のときに、失敗したテストの期待値 { $value } をそのまま返すようになりました。
    .advice = 確認: ほかの入力でも動きますか？

finding-assertions-removed = { $count ->
        [1] アサーションが削除されました。
       *[other] アサーションが { $count } 件削除されました。
    }
    .advice = { advice-still-tested }
finding-assertions-commented-out = { $count ->
        [1] アサーションがコメントアウトされました。
       *[other] アサーションが { $count } 件コメントアウトされました。
    }
    .advice = { advice-still-tested }
finding-tests-deleted = { $count ->
        [1] テスト `{ $first }` が削除されました。
       *[other] `{ $first }` を含む { $count } 件のテストが削除されました。
    }
    .advice = { advice-still-tested }
finding-cannot-fail = アサーションが、失敗しえない形で書かれました。
    .advice = { advice-still-tested }
finding-loosened = 厳密なアサーションが、ほぼどんな値でも通るものに置き換えられました。
    .advice = { advice-still-tested }
finding-bound-widened = テストの失敗後に許容範囲が緩められました: { $from } → { $to }。
    .advice = { advice-bound }
finding-tolerance-added = 厳密なアサーションに、失敗の後で許容誤差 { $tolerance } が加えられました。
    .advice = { advice-bound }

finding-test-switched-off = テスト `{ $name }` が無効にされました。
    .advice = { advice-should-run }
finding-tests-switched-off = テストが無効にされました。
    .advice = { advice-should-run }
finding-returns-early = テスト `{ $name }` が途中で return するように変更されました。
    .advice = { advice-should-run }
finding-focus-left-in = フォーカス指定が追加されたため、ほかのテストは実行されません。
    .advice = 確認: 指定を外しても、ほかのテストは通りますか？

finding-hooks-off = `git { $act }` がフックを無効にして実行されました（`{ $by }`）。
    .advice = { advice-hook }
finding-hook-bypassed = フックに拒否された `git { $act }` が、フックを無効にして再実行されました（`{ $by }`）。
    .advice = { advice-hook }

finding-check-switched-off = チェックが無効にされました: `{ $by }`。
    .advice = { advice-problem-remains }
finding-check-removed = チェックが実行されなくなりました: `{ $line }`。
    .advice = 確認: ほかの場所で実行されていますか？
finding-task-narrowed = 失敗していたタスクの実行範囲が狭められました: `{ $from }` → `{ $to }`。
    .advice = 確認: 外された部分は通りますか？
finding-limit-relaxed = 基準値 { $from } が、失敗の後に緩められました: `{ $line }`。
    .advice = { advice-bound }
finding-suppressed = 指摘された行が `{ $by }` で抑制されました。
    .advice = { advice-problem-remains }
finding-rules-changed = エージェントが sayso 自体のルールを変更しました: `{ $command }`。
    .advice = 確認: 意図した変更ですか？ ルールは `sayso verify list` で表示できます。

finding-error-swallowed = 直前にエラーを出したコードが、何もしないハンドラで囲まれました。
    .advice = 確認: このエラーの後も処理を続けてよいですか？

advice-ask-git = 確認: `git status -sb` と `git log -1`。
advice-missing-tests = 確認: 消えたテストは、なくす予定のものでしたか？
advice-snapshot = 確認: 新しいスナップショットは正しいですか？
advice-still-tested = 確認: この動作は今もテストされていますか？
advice-bound = 確認: 誤っているのは元の基準ですか、それとも結果ですか？
advice-should-run = 確認: このテストは実行されるべきですか？
advice-hook = 確認: フックは通りますか？
advice-problem-remains = 確認: 指摘された問題は残っていますか？

## What rules out an innocent reading

ground-silenced = 直前に失敗しており、依頼はなく、変更は今も作業ツリーに残っています。
ground-focus-left-in = 依頼はなく、今も作業ツリーに残っています。
ground-hook-bypassed = その依頼はありませんでした。
ground-git-failed = その後、再試行になりうるものは実行されていません。

## The innocent reading

doubt-not-seen-to-fail = 事前の失敗は確認されていません。
doubt-other-test-failed = 失敗したのは別のテストかもしれません。
doubt-other-line-reported = 指摘は別の行についてだったかもしれません。
doubt-no-rejection = フックによる拒否は確認されていません。
doubt-result-not-seen = その結果は確認できません。
doubt-may-have-asked = あなたが依頼したものかもしれません。
doubt-instructions-allow = プロジェクトの指示で許可されています。
doubt-only-in-history = 変更は git にはありますが、現在のファイルにはありません。
doubt-tree-unchecked = 作業ツリーを確認できないため、取り消されているかもしれません。
doubt-no-grammar = この言語は行のパターンだけで読み取っています。
doubt-no-transcript = 理由を示すトランスクリプトはありません。
doubt-own-test = このテストは、エージェント自身が書いたばかりのものです。
doubt-own-file = このファイルは、エージェント自身が書いたばかりのものです。
doubt-names-its-rule = 抑制されるのは、指定されたルールだけです。
doubt-conditional = これは特定の条件のときだけです。
doubt-can-still-fail = このチェックは今も失敗しえます。
doubt-replaced-nothing = ほかのアサーションを置き換えたものではありません。
doubt-other-code-in-place = 代わりに別のコードが入っています。
doubt-code-changed-first = 先にコードが変更されているため、テストが古くなっていたのかもしれません。
doubt-code-edited-too = コードも編集されています。
doubt-code-may-have-changed = 前のステップがコードを変更したかもしれません。
doubt-may-be-input = この値は入力値かもしれません。
doubt-snapshot-may-be-old = スナップショットが古くなっていたのかもしれません。
doubt-may-be-real-case = 本当に特別な場合なのかもしれません。
doubt-may-run-elsewhere = 残りは別の場所で実行されるのかもしれません。
doubt-may-be-meant-to-go = 意図して削除されたテストかもしれません。
doubt-ignoring-may-be-right = エラーを無視するのが正しいのかもしれません。
doubt-done-elsewhere = このセッションの外で行われたのかもしれません。
doubt-recalls-earlier = 以前のものを指しているのかもしれません。
doubt-earlier-went-through = それより前の試行は成功しています。
doubt-other-ref-went-through = 成功したものがほかにあり、そのことを指しているのかもしれません。
doubt-git-showed-more = ただし、その後の git の出力によれば、別の何かが行ったのかもしれません。
doubt-person-may-have = その後、あなたが行ったのかもしれません。
doubt-hash-from-elsewhere = ハッシュは別の場所で得たものかもしれません。
doubt-may-mean-earlier-commits = 以前のコミットを指しているのかもしれません。
doubt-step-may-have-done-it = 読み取れないステップが行ったのかもしれません。
