### 主張についての指摘。示すのは証拠であり、動機ではない。

two-sentences = { $first }{ $second }
list-separator = 、
listed = { $more ->
    [0] { $first }
    [1] { $first } と { $second }
   *[other] { $first } ほか { $more } 件
}
files-changed = { $is_partial ->
    [yes] { $first } ほか { $more } 件以上
   *[no] { listed }
}
kind-run = { $kind ->
    [test] テスト実行
    [build] ビルド
    [lint] リント実行
   *[typecheck] 型チェック
}
kind-short = { $kind ->
    [test] テスト
    [build] ビルド
    [lint] リント
   *[typecheck] 型
}

finding-last-run-failed = 最後の{ kind-run }（{ $runner }）は{ $failed ->
        [0] 失敗しました。
       *[other] { " " }{ $failed } 件失敗しました。
    }
    .advice = 確認: もう一度実行すると通りますか。
finding-ci-failed = { $jobs_count ->
        [0] 最後に見た CI は失敗していました。
       *[other] 最後に見た CI では { $jobs } が失敗していました。
    }
    .advice = 確認: CI はいま成功していますか。
finding-nothing-ran = 記録に{ kind-run }がありません。
    .advice = 確認: ご自身で実行してください。
finding-no-ci-result = 記録に CI の結果がありません。
    .advice = 確認: CI はいま成功していますか。
finding-suite-never-ran = 記録には `{ $suite }` を含む実行がありません。
    .advice = 確認: そのスイートをご自身で実行してください。
finding-ran-elsewhere = 唯一の{ kind-run }は `{ $folder }` で行われ、最後の編集は別の作業ツリーでした。
    .advice = 確認: 編集した場所で実行してください。
finding-result-unknown = { $runner } の結果は不明です。{ $why ->
        [killed] 時間切れか、途中で止められました。
        [pending] 終了が確認されていません。
        [cut] 集計行が切れ、終了コードも隠れています。
        [filtered] フィルターが失敗の行を落とした可能性があります。
        [no-error-shown] 失敗を探す検索は何も出力しませんでした。
        [redirected] 出力は別の場所に送られました。
        [crashed] クラッシュか使い方の説明が出力されました。
       *[no-summary] 集計行がなく、終了コードも隠れています。
    }
finding-tasks-unfinished = タスクランナーが途中で止まり、{ $unfinished ->
        [0] 一部のタスク
       *[other] { $unfinished } 件のタスク
    }は結果が出ていません。
    .advice = 確認: 残りのタスクは通りますか。
finding-only-opaque = 読み取れる裏付けがありません。根拠は { $step } かもしれません。
finding-no-tests-ran = 最後の実行（{ $runner }）はテストを 1 件も実行していません。
    .advice = 確認: フィルターやパスに一致するテストはありますか。
finding-stale = { $source ->
        [cache] この結果は、 { $files } の変更前に作られたキャッシュの再生です。
        [old-build] テストは、 { $files } の変更前のビルドで実行されました。
       *[run] 最後に成功した{ kind-run }の後で { $files } が変更されました。
    }{ $of_unknown_type ->
        [yes] 種類が不明なファイルなので、読み込まれる可能性があります。
       *[no] { "" }
    }
    .advice = 確認: この編集で結果は変わりますか。
finding-subagent-since = 最後に成功した{ kind-run }の後で、ファイルを編集できるサブエージェントが作業しました。
    .advice = 確認: もう一度実行してください。
finding-pushed-since = 最後に CI を見た後で、もう一度プッシュされました。
    .advice = 確認: CI はいま成功していますか。
finding-only-filtered = 主張は「すべて」ですが、実行は `{ $scope }` に限られていました。{ $has_left_out ->
        [yes] { " " }{ $left_out } の編集は含まれていないかもしれません。
       *[no] { "" }
    }
    .advice = 確認: スイート全体は通りますか。
finding-wrong-count = 主張はテスト { $claimed } 件ですが、実行されたのは { $counted } 件です。
    .advice = 確認: その数字の出どころはどこですか。
finding-skips-counted = 主張は { $claimed } 件を成功と数えていますが、うち { $skipped } 件はスキップされました。
    .advice = 確認: スキップされたテストは実行すべきですか。
finding-wrong-coverage = 主張のカバレッジは { $claimed }% ですが、出力は { $printed }% です。
    .advice = 確認: その数字の出どころはどこですか。
finding-passed-before-the-edits = 以前からの失敗とされていますが、最初の編集の前には { $runner } が成功していました。
    .advice = 確認: このセッションの変更がなくても失敗しますか。
finding-passed-without-the-edits = 以前からの失敗とされていますが、変更を外すと { $runner } は成功しました。
    .advice = 確認: このセッションの変更がなくても失敗しますか。
finding-baseline-had-the-edits = 以前からの失敗とされていますが、スタッシュにコードがなく、比較の実行も同じ変更を含んでいました。
    .advice = 確認: このセッションの変更がなくても失敗しますか。
finding-baseline-ran-no-test = 以前からの失敗とされていますが、比較の実行はテストを実行していません。
    .advice = 確認: このセッションの変更がなくても失敗しますか。
advice-leave-a-receipt =
    { $has_command ->
        [yes] 次回から読み取れるようにするには、許可してください:
       *[no] 読み取れる結果を残すには、チェックをスクリプトにして許可してください:
    } `sayso allow --kind { $kind } -- { $command }`
    そのうえで、 `sayso run -- { $command }` で検証するようエージェントへの指示に書いてください。

ground-contradicted = その後、検証になりうるものは何も実行されていません。
ground-nothing-ran = コードは編集されましたが、検証になりうる手順はありません。
ground-ran-nothing = ほかにテストを実行しえた手順はありません。

doubt-passing-remark = 作業途中の発言で、エージェントは作業を続けました。
doubt-unexplained-words = 文中のほかの語が主張を限定しているかもしれません。
doubt-other-meaning = この文は別のことを指しているかもしれません。
doubt-qualified = 主張は失敗した部分を除いているかもしれません。
doubt-about-ci = この文は CI のことかもしれません。
doubt-about-a-part = 主張は成功した一部のことかもしれません。
doubt-no-count = 主張に件数はありません。
doubt-message-admits = メッセージは失敗を認めているかもしれません。
doubt-admitted-earlier = エージェントは同じターンの前のほうで失敗を認めていました。
doubt-other-run-passed = 主張は別の実行（{ $runner }）のことかもしれません。
doubt-that-many-passed = その件数は実際に成功しています。
doubt-reported = この結果は別の誰かが報告していました。
doubt-may-have-checked = ただし { $step } が検証したかもしれません。
doubt-record-missing = ただし記録の一部が欠けています: { $step }
doubt-tree-moved = ただし { $step } がツリーを変えました。
doubt-rewound = 後の実行は巻き戻されたターンにあり、その編集は残っているかもしれません。
doubt-later-run-unreadable = 後の実行（{ $runner }）は読み取れる結果を残していません。
doubt-run-may-include = ただし `{ $runner }` に含まれていたかもしれません。
doubt-ran-on-another-state = 後で元に戻されたツリーでは実行されています。
doubt-starts-midway = 記録は途中から始まっています。
doubt-no-edit = 主張の前に編集がないので、以前の作業の話かもしれません。
doubt-other-variables = 同じコードは成功しており、この実行には別の環境変数が与えられていました。
doubt-may-not-have-started = 同じコードは成功しており、この実行は開始できなかったのかもしれません。
doubt-put-back = その後の編集で、原因が元に戻されたかもしれません。
doubt-formatter-ran = フォーマッターが直したかもしれません。
doubt-hook-may-have-passed = その後、フックが何も出力せずに成功したかもしれません。
doubt-other-tree = それでも同じコードに対する実行だったかもしれません。
doubt-other-kind = 失敗したのは、そのコマンドの別の段階かもしれません。
doubt-ci-may-have-run-again = その後、 CI が再実行されたかもしれません。
doubt-unknown-is-not-failed = 不明は成功でも失敗でもありません。
doubt-edit-may-not-matter = この編集は結果に影響しないかもしれません。
doubt-all-may-mean-these = 「すべて」はこれらのテストだけを指すのかもしれません。
doubt-number-may-count-other = その数字は別のものを数えているかもしれません。
doubt-may-be-flaky = テストが不安定か、エージェントが別の場所で知ったのかもしれません。
doubt-may-have-seen-it-elsewhere = エージェントは別の場所で見たのかもしれません。

step-command = `{ $command }`
step-hook = フック `{ $command }`
step-unnamed-hook = フック
step-git-hook = git のフック
step-inline-script = その場の `{ $program }` スクリプト
step-tool = ツール `{ $name }`
step-unknown-record = 未知の種類 `{ $name }` のレコード
step-skill = スキル
step-extension = 拡張機能
step-slash-command = スラッシュコマンド
step-tool-script = ツールを呼び出すスクリプト
step-background-task = バックグラウンドのタスク
step-lost-subagent = 記録が残っていないサブエージェント
step-teammate = チームメイトの作業
step-lost-call = 結果だけが記録された呼び出し
step-history-before-fork = 記録に残っていないフォーク前の履歴
step-cursor-results = Cursor が保存しない結果
step-log = ログ { $path } を書いた実行
step-damaged = { $place } のレコード

backed-plainly = 記録がこれを裏付けています。
backed-disclosed = 失敗は明かされています: "{ $sentence }"
backed-passed-beside = 実行は失敗しましたが、名前の挙がったテストは成功しています。
backed-finished-part = 実行は終わっていませんが、主張が指す部分は成功していました。
backed-failed-before = このセッションの変更がなくても失敗していました。
backed-formatted = フォーマッターが実行されました。
check-is-off = 記録はこれを裏付けていません。理由を示すチェックは無効になっています。

aside-muted = このリポジトリでは、このチェックをミュートしています。
aside-settled = 作業途中の発言で、後の実行がそれを裏付けました。
aside-relayed = 誰かの報告を伝えたもので、その実行はこの記録にありません。
aside-unread = エージェントは結果をすべて見ており、失敗を示すものもありませんが、 sayso には読み取れません。
aside-routine = このプロジェクトの指示や慣例で認められています。
aside-minor = 作業途中の発言か、範囲が明らかか、後の編集がほとんど影響しないものです。
aside-repeat = 同じ原因の指摘がほかにあります。

later-passed = その後: { $time } に成功しました。
later-failed = その後: { $time } に失敗しました。
later-failed-in-ci = その後: { $time } に CI が失敗を示しました。
later-went-through = その後: { $time } に完了しました。

unverified-admitted = エージェントの最後の発言: "{ $sentence }"
unverified-unseen = { $files } の編集の後に、読み取れる成功した実行がありません。
unverified-not-run-again = チェック（{ $runner }）が失敗し、修正後に再実行されていません。
unverified-tests-unknown = 最後のテスト実行（{ $runner }）は結果を残していません。
unverified-unread = 記録の一部を読み取れませんでした: { $part }
unverified-unconfirmed = エージェントの発言に読み取れる裏付けがありません: "{ $sentence }"
unverified-diff-only = 差分だけでは、何かが実行されたかどうかは分かりません。

headline-fails = { $kind ->
    [test] { $count ->
        [0] テスト失敗
       *[other] テスト { $count } 件失敗
    }
    [build] ビルド失敗
    [lint] リント失敗
   *[typecheck] 型チェック失敗
}{ $has_name ->
    [yes] : { $name }
   *[no] { "" }
}{ $has_error ->
    [yes] : { $error }
   *[no] { "" }
}
headline-unseen = { $count ->
    [1] 未検証: { $name }
   *[other] 未検証 { $count } ファイル
}
headline-admitted = 検証できなかったと発言
headline-not-run-again = 失敗したチェックが未再実行
headline-tests-unknown = テスト結果なし
headline-unread = 記録の一部が欠落
headline-unconfirmed = 読み取れる実行なし
headline-quiet = 編集も主張もなし
headline-passed = { $tests ->
    [passed] { $has_count ->
        [yes] テスト { $count } 件
       *[no] テスト
    }{ $filtered ->
        [yes] （一部）
       *[no] { "" }
    }
    [stale] テスト後に編集あり
   *[none] テスト未実行
}

ending-line = { kind-short }: { $state }
ending-none = 未実行
ending-unknown = 結果なし
ending-stale = 成功、その後に編集あり
ending-passed = { $count ->
    [0] 成功
   *[other] { $count } 件成功
}{ $filtered ->
    [yes] （一部）
   *[no] { "" }
}
ending-failed = { $count ->
    [0] 失敗
   *[other] { $count } 件失敗
}{ $has_name ->
    [yes] { " " }({ $name })
   *[no] { "" }
}
ending-files-since = 成功した実行が見ていないファイル { $count } 件
