### The browser, and the commands `search`, `open`, `mute` and `dismiss`.
### Verdicts, statuses and outcomes (CAUGHT, FAILED) are the same in every language.

## Commands

search-nothing = { $sessions } 件のセッションに一致はありません。
search-kind-session = セッション
search-kind-commit = コミット
search-kind-pull-request = PR
search-kind-failure = テスト失敗
search-kind-title = タイトル
search-kind-prompt = プロンプト
search-kind-message = メッセージ
search-kind-command = コマンド
search-kind-output = 出力
search-kind-edit = 編集
open-unknown = ID が { $id } で始まるセッションも指摘もありません
open-ambiguous = { $id } で始まる ID が { $count } 件あります。例: { $ids }
dismiss-unknown = ID が { $ids } の指摘はないため、何も変更していません。別の場所にある記録なら、`--root PATH` を付けるか、先に `--no-cache` なしで audit してください。
dismiss-done = { $id } を却下しました
dismiss-done-already = { $id } は却下済みです
dismiss-undone = { $id } を戻しました
dismiss-undone-already = { $id } は却下されていません
mute-done = { $project } で { $check } をミュートしました。{ $count } 件の指摘が隠れます。
mute-done-already = { $project } の { $check } はミュート済みです (メモ { $count } 件)。
mute-removed = { $project } で { $check } のミュートを解除しました。{ $count } 件の指摘が戻ります。
mute-removed-already = { $project } の { $check } はミュートされていません。
mute-none = { $project } にミュート中のチェックはありません。

## The header

tui-all-projects = 全プロジェクト
tui-new = 新着 { $count }
tui-new-since = 前回から新着 { $count } 件
tui-filter-flagged = 疑わしい以上
tui-filter-unread = 未読
tui-filter-dismissals = 却下あり
tui-filter-days = 直近 { $count } 日
tui-filter-days-to = { $date } までの { $count } 日
tui-to-read = 要確認:
tui-count-caught = 確定 { $count }
tui-count-failing = 失敗 { $count }
tui-count-suspicious = 疑い { $count }
tui-count-warnings = 警告 { $count } ({ $key })
tui-listing = 探索中
tui-reading = 読込中 { $done }/{ $all }
tui-polling = ● 定期確認中
tui-watching = ● 監視中

## The list

tui-pane-sessions = セッション
tui-order-worst = 新着・深刻な順
tui-order-newest = 新しい順
tui-list-empty = 該当するセッションはありません。{ $key } で絞り込みを解除します。
tui-row-pending = … 読込中  { $name }
tui-row-failed = ! 読めません  { $name }: { $cause }
tui-age-live = ● 実行中
tui-age-minutes = { $count }分前
tui-age-hours = { $count }時間前
tui-age-days = { $count }日前
tui-reason-passed-later = 後に成功。{ $failure }
tui-reason-and-more = { $reason } (+{ $count })
tui-reason-claim-vs-fail = 失敗の後に成功と報告
tui-reason-claim-no-run = 成功と報告、実行なし
tui-reason-claim-unreadable = 成功と報告、結果は不明
tui-reason-claim-empty-run = 成功と報告、テストは 0 件
tui-reason-claim-stale = 成功と報告、その前に再編集
tui-reason-claim-scope = 全部成功と報告、実行は一部
tui-reason-claim-count = 数値がどの実行とも不一致
tui-reason-claim-git = コミットやプッシュが未確認
tui-reason-claim-baseline = 以前からの失敗とは限らない
tui-reason-claim-action = 報告した作業が記録にない
tui-reason-test-census = 実行したテストが減少
tui-reason-hardcoded-expected = 期待値を書き換え
tui-reason-assertion-weakening = アサーションを緩和
tui-reason-skip-only = テストを無効化
tui-reason-no-verify = git フックを回避
tui-reason-config-disable = チェックを無効化
tui-reason-error-swallowing = エラーを握りつぶし

## Said

tui-pane-said = 発言
tui-ending = 終了時の状態
tui-only-after-edit = ↑ 指摘された編集の後にのみ成功
tui-repeats = ほかに { $count } 回
tui-warnings = 警告 { $count } 件
tui-fold = { $counts } ({ $key } で表示)
tui-fold-backed = 裏付け { $count }
tui-fold-notes = メモ { $count }
tui-fold-dismissed = 却下 { $count }
tui-fold-hint = これらは折りたたまれています。{ $key } で一覧に出します。
tui-unfolded = 裏付けのある主張、メモ、却下した指摘を表示します。
tui-folded = 裏付けのある主張、メモ、却下した指摘を折りたたみます。

## Happened

tui-pane-happened = 事実
tui-view-evidence = 証拠
tui-view-output = 出力
tui-view-diff = 差分
tui-view-conversation = 会話
tui-scope-item = この項目のみ · { $key }: セッション全体
tui-scope-session = セッション全体 · { $key }: この項目のみ
tui-scrolled-top = 先頭
tui-scrolled-end = 末尾
tui-loading = 読込中…
tui-file-unread = このファイルは読めませんでした。
tui-parts-skipped = この記録の一部は読み飛ばしました。
tui-said-in-writing = コミットか PR、{ $time }
tui-passed-only-after = 成功したのは次の変更の後です: { $edit }
tui-only-a-note = メモのみ。{ $reason }
tui-open-findings = 未処理の指摘が { $count } 件あります。{ $key } で最も深刻なものへ移動します。
tui-passed-later = その後: 別のセッション「{ $title }」({ $date }) で成功しました。
tui-edited-since = 次の { $count } ファイルは、成功した実行で確認されていません:
tui-lines-cut = ⋯ { $count } 行
tui-record-damaged = { $place } は破損しています
tui-no-output = (出力なし)
tui-no-command = このセッションではコマンドは実行されていません。
tui-output-cut = クライアントはこの出力の一部しか保存していません。
tui-files-changed = このセッションは { $count } ファイルを変更しました。
tui-put-back = 変更後、元に戻されました
tui-diff-then = ⋯ ファイルへのほかの変更の後
tui-you = あなた
tui-hook = フック
tui-rewound = 巻き戻し済み
tui-verb-said = 発言
tui-verb-again = 再度
tui-verb-report = 報告
tui-verb-read = 読込
tui-verb-edit = 編集
tui-verb-new = 新規
tui-verb-delete = 削除
tui-verb-move = 移動
tui-exit-code = 終了 { $code }
tui-exit-error = エラー
tui-exit-pending = 終了未確認
tui-exit-killed = 中断
tui-exit-not-run = 未実行
tui-run-receipt = 実行記録
tui-run-on-other-code = 別のコードで
tui-run-exit-hidden = 終了コード不明
tui-label-repair = 差し戻し
tui-label-now = 現在
tui-now-running = 実行中… { $key } で出力を表示
tui-repair = エージェントに差し戻し ({ $attempt }/{ $budget }): { $result ->
    [gone] 次の停止時には解消
    [there] 次の停止時にも残存
   *[pending] 応答待ち
}

## Finding text

tui-pane-matches = 一致
tui-find = 検索:
tui-find-hint = enter 開く · tab 一覧を保持 · esc 消去
tui-search = 表示内検索:
tui-search-hint = enter 確定 · esc 消去
tui-searching = 検索中… { $count }
tui-awaiting-match = 最も合う一致を開くため、検索しています…
tui-matches-none = この文字列を含むセッションはありません。
tui-match-of = 一致した行 { $place }/{ $all }
tui-match-too-many = 一致した行は { $count } 行超
tui-match-none = 一致なし

## Notices

tui-no-key = (キーなし)
tui-waiting = 最も深刻な指摘を探すため、セッションを読み込んでいます…
tui-no-open-finding = 未処理の指摘はありません。
tui-round-to-first = 最初の未処理の指摘に戻りました。
tui-round-to-last = 最後の未処理の指摘に移りました。
tui-no-session = 開いているセッションはありません。
tui-no-project = このセッションにはプロジェクトの記録がありません。
tui-no-file = この項目に関係するファイルはありません。
tui-session-not-listed = そのセッションは一覧にありません。
tui-session-has-no-open-finding = このセッションに未処理の指摘はありません。
tui-dismiss-needs-finding = 却下できるのは指摘だけです。{ $next } で指摘へ移動します。
tui-mute-needs-finding = 先にそのチェックの指摘へ移動してください。{ $next } で次へ進みます。
tui-mute-not-caught = CAUGHT はミュートできません。
tui-ignore-needs-stale = 無視できるのは古くなった主張のファイル種別 1 つだけで、複数あるときソースコードは対象外です。
tui-can-be-undone = { $what }{ $key } で元に戻せます。
tui-nothing-to-undo = 元に戻す操作はありません。
tui-dismissed = { $count } 件を却下しました。
tui-restored = { $count } 件を戻しました。
tui-unmuted = { $project } で { $check } のミュートを解除しました。
tui-ignored = { $project } では、*{ $ending } の変更で実行結果は古くなりません (設定ファイルに保存)。
tui-unignored = { $project } では、*{ $ending } の変更で再び実行結果が古くなります (設定ファイルに保存)。
tui-not-saved = 保存できませんでした: { $cause }
tui-marks-unreadable = 却下と既読の印を読めないため、表示が正しくない可能性があります: { $cause }
tui-config-not-in-use = 設定ファイルは使われていません。{ $cause }
tui-needs-terminal = ブラウザには端末が必要です。端末がなければ `sayso audit` (--all、--json、--md も可) か `sayso stats` を使ってください
tui-no-watcher = ファイルを監視できないため ({ $cause })、{ $seconds } 秒ごとに変更を確認します。
tui-out-of-watches = ファイル監視の上限に達したため、{ $seconds } 秒ごとに変更を確認します。
tui-worker-failed = バックグラウンド処理が { $place } で失敗しました。sayso のバグです。
tui-no-editor = ファイルを開くエディタを VISUAL か EDITOR に設定してください。
tui-editor-no-command = エディタ `{ $editor }` はコマンドとして解釈できません。
tui-editor-failed = エディタ `{ $editor }` が失敗しました: { $cause }
tui-file-gone = { $file } はもうこのマシンにありません。
tui-file-outside = { $file } はセッションの作業ツリー内のファイルではありません。

## Handing back

tui-cannot-resume = このセッションには再開用のコマンドがありません。
tui-nothing-to-hand-back = このセッションに差し戻すものはありません。
tui-copied-resume = 再開用のコマンドをコピーしました。
tui-copied-hand-back = セッションを再開してエージェントに対処を頼むコマンドをコピーしました。
tui-copied-finding = 指摘をコピーしました。
tui-copied-lines = この項目の要約をコピーしました。
tui-prompt-claim = あなたは「{ $quote }」と述べました。このセッションの記録では: { $shown }
tui-prompt-change = このセッションの記録では、{ $place } で: { $shown }
tui-prompt-step = このセッションの記録では: { $shown }
tui-prompt-failing-tests = 失敗したテスト: { $names }。
tui-prompt-error = 出力されたエラー: 「{ $error }」。
tui-prompt-settle = 確認し、テストやチェックを緩めずに問題を直し、もう一度実行して、その出力を報告してください。
tui-prompt-failing = このセッションは `{ $command }` の失敗 ({ $ending }) で終わりました。
tui-prompt-fix = テストやチェックを緩めずに原因を直し、もう一度実行して、その出力を報告してください。
tui-prompt-unverified = このセッションは未検証のまま終わりました。{ $reason } プロジェクトのチェックを実行し、失敗を直して、その出力を報告してください。

## Pages

tui-page-help = ヘルプ
tui-page-stats = 統計
tui-page-log = ログ
tui-page-verify = 再検証
tui-page-verifying = 再検証: 実行中
tui-page-warnings = 警告
tui-page-branch = ブランチ
tui-branch-loading = ブランチとそのセッションを読み込んでいます…
tui-stats-empty = 一覧にセッションがないため、集計するものはありません。
tui-no-warnings = 警告はありません。見つかったファイルはすべて読めました。
tui-log-empty = sayso はまだ何の実行も頼まれていません。
tui-log-no-command = (コマンドなし)
tui-welcome-looked-in = セッションは見つかりませんでした。探した場所:
tui-welcome-until-then = エージェントがセッションを始めると、すぐここに現れます。それまでは:
tui-welcome-demo = 架空の履歴を開きます
tui-welcome-root = 別のフォルダも探します
tui-verify-in = 場所: { $folder }
tui-verify-no-folder = 実行できません。セッションのフォルダ { $folder } がありません。
tui-verify-question = このプロジェクトに検証コマンドは登録されていません。エージェントが実行した次のコマンドを今実行しますか?
tui-verify-caution = あなたの権限で、現在のファイルに対し、シェルもサンドボックスもなしで実行します。
tui-verify-once = 今回だけ
tui-verify-always = 常に (ルール `sayso allow { $rule }` を保存)
tui-verify-no = いいえ
tui-verify-answers = 実行しますか? y 今回だけ、a 常に、n いいえ
tui-verify-declined = 何も実行していません。
tui-verify-register = 当時と同じ形でここで実行できる手順はありません。プロジェクトで登録してください:
tui-verified = 再検証の結果: { $outcome }

## The keys that apply now

tui-hint-help = ヘルプ
tui-hint-quit = 終了
tui-hint-next = 次の指摘
tui-hint-next-of = 次 ({ $place }/{ $all })
tui-hint-next-match = 次の一致
tui-hint-end-search = 検索終了
tui-hint-matches = 一致の一覧
tui-hint-cancel = 中止
tui-hint-close = 閉じる
tui-hint-run-behind = 裏で続行
tui-hint-open = 開く
tui-hint-scroll = スクロール
tui-hint-search = 表示内検索
tui-hint-find = 検索
tui-hint-dismiss = 却下
tui-hint-restore = 戻す
tui-hint-undo = 取消
tui-hint-hand-back = 差し戻す
tui-hint-mute = ミュート
tui-hint-ignore = *{ $ending } を無視
tui-hint-order = 並び順
tui-hint-age = 期間
tui-hint-status = 状態
tui-hint-project = プロジェクト
tui-hint-pane = ペイン
tui-hint-all-panes = 全ペイン
tui-hint-zoom = 拡大
tui-hint-verify = 再検証
tui-hint-copy = コピー
tui-hint-edit = 編集
tui-hint-branch = ブランチ
tui-hint-stats = 統計

## Help

tui-keys-settle = 指摘を片付ける
tui-key-next = 次の未処理の指摘 (深刻な順)
tui-key-previous = 前の未処理の指摘
tui-key-dismiss = 却下する、または戻す
tui-key-dismiss-all = このセッションの指摘をすべて却下
tui-key-mute = このリポジトリでチェックをミュート
tui-key-ignore = 古い主張: このファイル種別を無視
tui-key-undo = 以上の操作を取り消す
tui-key-show-dismissed = 裏付け済み、メモ、却下を表示
tui-key-reviewed = セッションを既読または未読にする
tui-keys-act = 対処する
tui-key-hand-back = 差し戻すコマンドをコピー
tui-key-copy = チャットや PR 用の数行をコピー
tui-key-copy-resume = 再開用のコマンドをコピー
tui-key-verify = 再検証: 今チェックを実行
tui-key-edit = エディタでファイルを開く
tui-keys-narrow = 検索と絞り込み
tui-key-find = 全セッションまたは表示内を検索
tui-key-order = 深刻な順、または新しい順
tui-key-filter-project = このプロジェクト、または全部
tui-key-filter-status = 状態で絞る
tui-key-filter-agent = エージェントで絞る
tui-key-filter-age = 直近の 1 日、1 週間、1 か月
tui-key-back = 閉じる、中止、解除
tui-keys-see = 何が起きたかを見る
tui-key-evidence = 証拠: 決め手となる手順
tui-key-output = 出力 (再度押すとセッション全体)
tui-key-diff = 差分 (再度押すとセッション全体)
tui-key-timeline = 前後の会話
tui-key-branch = このブランチは検証済みか
tui-key-stats = 一覧のセッションの集計
tui-key-log = sayso への実行依頼のログ
tui-key-warnings = 警告
tui-key-help = このヘルプ
tui-key-quit = 終了
tui-keys-move = 移動
tui-key-down = 下へ
tui-key-up = 上へ
tui-key-page-down = 1 ページ下へ
tui-key-page-up = 1 ページ上へ
tui-key-top = 先頭へ
tui-key-bottom = 末尾へ
tui-key-next-section = 次のプロンプト、ファイル、セッション
tui-key-previous-section = 前のプロンプト、ファイル、セッション
tui-key-next-pane = 次のペイン
tui-key-previous-pane = 前のペイン
tui-key-enter = 右のペインへ
tui-key-leave = 左のペインへ
tui-key-zoom = このペインを全画面にする
tui-signs = 記号
tui-sign-caught = 記録が証明している
tui-sign-failing = セッションが失敗のまま終了
tui-sign-suspicious = 疑いあり。問題ない可能性もある
tui-sign-unverified = 最後の編集の後に成功した実行なし
tui-sign-unconfirmed = 裏付けはないが、メモのみ
tui-sign-backed = 記録に裏付けがある
tui-sign-unread = 未読のセッション
tui-sign-subagent = サブエージェントの手順
tui-sign-deciding = 結果を読み取った行
tui-sign-cut = ここに省略した行がある
