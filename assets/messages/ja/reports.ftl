### テキストと Markdown の `sayso audit`、および `sayso stats`。

report-no-sessions = セッションが見つからなかったため、何も判定していません。探したフォルダーは `sayso doctor` で確認できます。
report-none-read = 読み取れるセッションがなかったため、何も判定していません。理由は警告に示しています。
report-how-it-ended = 終了時の状態
report-counts = 実行 { $runs } 件、裏付けのある主張 { $backed } 件、未処理の指摘 { $open } 件{ $notes ->
    [0] { "" }
   *[other] 、メモ { $notes } 件
}{ $dismissed ->
    [0] { "" }
   *[other] 、却下 { $dismissed } 件
}
report-total = セッション { $count } 件: { $statuses }
report-hint = チェックの説明は `sayso explain CHECK`、誤検知の却下は `sayso dismiss ID` です。
report-warning = 警告: { $warning }
report-not-read = 読み取れず: { $warning }
report-open = 表示する: `sayso open { $id }`
report-said = 発言 "{ $text }"
report-asked = 依頼 "{ $text }"
report-was-told = 報告 "{ $text }"
report-edit = 編集 { $file }
report-said-again = { $time } にも発言: { $text }
report-done-again = { $time } にも行われました。
report-only-after = `{ $check }` の編集の後でのみ成功
report-backed-claims = 裏付けのある主張 { $count } 件
report-in-file = ({ $file })

evidence-damaged = { $place } のレコードが壊れているか欠けています
evidence-deleted = 削除
evidence-moved = { $to } に移動
evidence-restored = git から復元
evidence-sed = sed { $script } で編集
evidence-written = 全体を書き込み。以前の内容は記録にありません
evidence-noticed = クライアントが変更を検知。内容は記録にありません
evidence-changed = 変更あり。内容は記録にありません

stats-no-sessions = セッションが見つかりません。探したフォルダーは `sayso doctor` で確認できます。
stats-made-a-claim = セッション { $sessions } 件のうち { $with_claims } 件に主張あり
stats-claims = 主張 { $total } 件: █ 裏付けあり { $backed }  ▒ 疑い { $suspicious }  ░ 確定 { $caught }
stats-statuses = セッション: { $statuses }
stats-without-tests = 裏付けのあるセッションのうち { $count } 件はテスト未実行
stats-how-they-ended = 終了時の状態
stats-by-project = プロジェクト別
stats-by-agent = エージェント別
stats-by-week = 週別
stats-open-findings = 未処理の指摘
stats-dismissed = ほかに却下 { $count } 件
stats-notes = ほかにメモ { $count } 件
stats-more = ほか { $count } 件
stats-unknown-project = （不明）
stats-column = { $name ->
    [sessions] 件数
    [backed] 裏付け
    [suspicious] 疑い
    [caught] 確定
    [failed] 失敗
    [unknown] 不明
    [stale] 古い
    [passed] 成功
   *[none] 未実行
}
stats-unreadable = 実行 { $total } 件のうち { $unknown } 件は結果を読み取れず
stats-outcomes = 成功 { $passed }、失敗 { $failed }、テストなし { $empty }
stats-fix = 対策: { $fix }
stats-fix-for = { $why ->
    [killed] 制限時間を延ばすか、一度に実行するテストを減らす
    [pending] 実行の終了を待ってから出力を読む
    [cut] 集計行を残し（`| tail -30`）、先頭に `set -o pipefail;` を置く
    [filtered] 集計行か終了コードが見えるようにフィルターを減らす
    [redirected] ログの末尾か終了コードを出力する
    [stopped-early] 失敗してもタスクランナーが続行するようにする
    [crashed] クラッシュかコマンドのオプションを直す
   *[no-summary] 終了コードが見えるよう、パイプなしで単独で実行する
}
