name: sayso review
description: Says whether the code at a pull request's tip was tested, and what to look at
branding:
  icon: check-circle
  color: green

inputs:
  range:
    description: The commits to review, as A..B. By default, the pull request's, or else those since the default branch.
    required: false
  fail-on:
    description: Fail at this verdict or a worse one. One of caught, failing, suspicious, unverified and never.
    default: failing
  comment:
    description: Whether to keep a comment on the pull request up to date
    default: "true"
  token:
    description: Writes the comment. It needs the pull-requests write permission.
    default: ${{ github.token }}
  comment-author:
    description: The login that the token comments as. Only its comment is ever rewritten.
    default: github-actions[bot]
  release-url:
    description: Where a release of sayso can be downloaded. Not needed if sayso is on the PATH.
    required: false

outputs:
  verdict:
    description: One of verified, unverified, suspicious, failing and caught
    value: ${{ steps.review.outputs.verdict }}

runs:
  using: composite
  steps:
    - name: Fetch the history and the checkpoints
      shell: bash
      env:
        BASE_SHA: ${{ github.event.pull_request.base.sha }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha }}
        FORK_URL: ${{ github.event.pull_request.head.repo.fork && github.event.pull_request.head.repo.clone_url || '' }}
      run: bash "$GITHUB_ACTION_PATH/action/fetch.sh"
    - name: Review
      id: review
      shell: bash
      env:
        RANGE: ${{ inputs.range }}
        BASE_SHA: ${{ github.event.pull_request.base.sha }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha }}
        FAIL_ON: ${{ inputs.fail-on }}
        SAYSO_RELEASE_URL: ${{ inputs.release-url }}
      run: bash "$GITHUB_ACTION_PATH/action/review.sh"
    - name: Comment
      if: ${{ !cancelled() && steps.review.outputs.verdict && inputs.comment == 'true' && github.event.pull_request }}
      shell: bash
      env:
        TOKEN: ${{ inputs.token }}
        AUTHOR: ${{ inputs.comment-author }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
      run: bash "$GITHUB_ACTION_PATH/action/comment.sh"
