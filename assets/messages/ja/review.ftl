### `sayso review`, as text, as a pull request comment and in the browser.

review-scope = { $range }: コミット { $commits } 件{ $uncommitted ->
    [0] { "" }
   *[other] と未コミットの変更
}、{ $sessions ->
    [0] セッションなし
   *[other] セッション { $sessions } 件
}。

## Why the verdict is what it is

review-caught = この作業について、記録で裏付けられた指摘が { $count } 件あります。
review-suspicious = この作業について、確認が必要な指摘が { $count } 件あります。
review-failing = { $kind ->
    [test] 最新のコードでテストが失敗しています。
    [build] 最新のコードでビルドが失敗しています。
    [lint] 最新のコードでリントが失敗しています。
   *[typecheck] 最新のコードで型チェックが失敗しています。
}
review-failed-then-edited = { $kind ->
    [test] テストが失敗し、その後の編集以降も成功していません。
    [build] ビルドが失敗し、その後の編集以降も成功していません。
    [lint] リントが失敗し、その後の編集以降も成功していません。
   *[typecheck] 型チェックが失敗し、その後の編集以降も成功していません。
}
review-empty = レビューするものがありません。コミットも未コミットの変更もありません。
review-no-code = コードの変更がないため、テストするものはありません。
review-tested = 最新のコードでテストが成功しています。
review-no-session = この作業のセッションもレシートも見つからないため、テストされたことを示すものがありません。
review-no-run = この作業に対するテストの実行は見つかりませんでした。
review-filtered = 最新のコードで実行されたのは一部のテストだけです。
review-out-of-reach = 成功したテストは、変更されたコードのすべてには及びません。
review-unreadable = 最新のコードでテストが開始されましたが、読み取れる結果が残っていません。
review-rewritten = テストの実行後にコミットが書き換えられており、土台のコードが同じかどうかをこのクローンでは確認できません。
review-unmatched = 最新のコードが、テストされたコードと一致することを確認できません。
review-stale = 最後にテストが成功した後でコードが変更されています。
review-never-passed = この作業で成功したテストは見つからず、最後の実行後にコードが変更されています。

## Runs

review-kind-line = { $kind ->
    [test] テスト
    [build] ビルド
    [lint] リント
   *[typecheck] 型
}: { $run }
review-run-on-tip = 最新のコードで { $run }。
review-run-at-commit = { $commit } の時点で { $run }。
review-run-before-commit = { $commit } より前に { $run }。
review-run-on-uncommitted = 未コミットの変更に対して { $run }。
review-run-receipt = { $run }（sayso が実行）
review-run-passed = { $command } が成功{ $count ->
    [0] { "" }
   *[other] （{ $count } 件）
}
review-run-filtered = { $command } が成功{ $count ->
    [0] （絞り込みあり）
   *[other] （{ $count } 件に絞り込み）
}
review-run-failed = { $command } が失敗{ $count ->
    [0] { "" }
   *[other] （{ $count } 件）
}
review-run-failed-test = { $command } が失敗（{ $name }{ $others ->
    [0] { "" }
   *[other] { " " }ほか { $others } 件
}）
review-run-empty = { $command } はテストを 1 件も実行せず
review-run-unknown = { $command } の結果は読み取れず

## What the tests have not seen

review-unseen-edited = そのテストの後に編集: { $files }。
review-unseen-in-session = そのテストの後、後続のコミットで変更: { $files }。
review-unseen-by-hand = そのテストの後、セッションの外で変更: { $files }。
review-unseen-uncommitted = そのテストの後に変更され、未コミット: { $files }。
review-unseen-from-base = そのテストの後、リベース、マージまたは amend で変更: { $files }。
review-unseen-unexplained = セッションの記録にない変更: { $files }。
review-unseen-left-out = 最新のコードにない編集を含めてテスト: { $files }。
review-unseen-out-of-reach = そのテストのフォルダーや言語の対象外: { $files }。

review-settle = 確かめるには、次を実行します:
review-settle-at = 確かめるには、{ $commit } をチェックアウトして次を実行します:
review-press-to-verify = r を押すと、最新のコードを今すぐ検証します。

## Commits and findings

review-without-session = セッションのないコミットが { $count } 件あります: { $commits }。
review-uncommitted = 未コミットのファイル { $count } 件
review-by-no-session = セッションなし
review-merge = マージ
review-look-at = 確認すべき点
review-open = 詳しく見る: sayso open { $id }
review-from-diff = 差分だけからの指摘です。意図した変更なら: sayso dismiss { $id }
review-not-read = 読み取れませんでした: { $warning }
review-commits-heading = コミットとそのセッション
review-more-findings = ほかの指摘 { $count } 件
review-more-warnings = ほかの警告 { $count } 件
review-more-commits = それ以前のコミット { $count } 件
review-left-out = 長さの都合で { $count } 件を省略
review-comma = 、
review-and-more = { $list }{ $more ->
    [0] { "" }
   *[other] { " " }ほか { $more } 件
}
