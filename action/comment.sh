#!/usr/bin/env bash
# Rewrites our comment on the pull request, or adds it.
set -euo pipefail

marker='<!-- sayso review -->'
issues="$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues"

# The token goes through a pipe, so that no list of processes shows it.
api() {
  curl --silent --show-error --fail --max-time 60 --header 'Accept: application/vnd.github+json' \
    --header @<(echo "Authorization: Bearer $TOKEN") "$@"
}

our_comment() {
  local page=1 comments id
  while comments=$(api "$issues/$PULL_REQUEST/comments?per_page=100&page=$page"); do
    id=$(jq --arg author "$AUTHOR" --arg marker "$marker" \
      'map(select(.user.login == $author and (.body | endswith($marker))))[0].id // empty' <<<"$comments")
    if [[ -n $id ]] || (($(jq length <<<"$comments") < 100)); then
      echo "$id"
      return
    fi
    page=$((page + 1))
  done
  return 1
}

write_comment() {
  local id method=POST url="$issues/$PULL_REQUEST/comments"
  id=$(our_comment) || return
  if [[ -n $id ]]; then
    method=PATCH url="$issues/comments/$id"
  fi
  jq --raw-input --slurp --arg marker "$marker" '{body: (. + "\n" + $marker)}' "$RUNNER_TEMP/sayso.md" |
    api --request "$method" --header 'Content-Type: application/json' --data-binary @- "$url" >/dev/null
}

# A pull request from a fork gets a token that can't write. The job summary still has the review.
write_comment || echo '::warning::sayso could not write its comment. The token needs "pull-requests: write".'
